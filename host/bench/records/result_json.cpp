// Each record's keys are listed once, in a `describe` that both the Writer and the Reader walk.
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>
#include <type_traits>
#include <utility>

#include "cutcp/bench/result.hpp"
#include "cutcp/error.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

// Keys are written in the order of `describe`. They are read into a tree, which finds one faster.
using OrderedJson = nlohmann::ordered_json;
using Json = nlohmann::json;

// Users keep their files. Keys may be added under this number, but none may change its meaning.
constexpr int schema = 1;
constexpr int deepest_nesting = 64;

// A view of a Result's samples as the object that holds them in the file.
struct Timing {
  std::vector<double>& samples;
  bool scored;
};

void describe(auto& file, WorkloadRecord& workload) {
  file.required("name", workload.name);
  file.optional("hash", workload.hash);
  file.required("atoms", workload.atoms);
  file.required("counts", workload.counts);
  file.optional("origin", workload.origin);
  file.required("pairs", workload.pairs);
}

void describe(auto& file, SettingsRecord& settings) {
  file.optional("cutoff", settings.cutoff);
  file.optional("spacing", settings.spacing);
  file.optional("exclusion", settings.exclusion);
  file.optional("precision", settings.precision);
  file.optional("potential", settings.potential);
  file.optional("tolerance", settings.tolerance);
  file.optional("debye_length", settings.debye_length);
  file.optional("periodic", settings.periodic);
  file.optional("task", settings.task);
}

void describe(auto& file, DeviceRecord& device) {
  file.required("name", device.name);
  file.required("type", device.type);
  file.optional("vendor", device.vendor);
  file.optional("platform", device.platform);
  file.optional("driver", device.driver);
  file.optional("index", device.index);
  file.optional("compute_units", device.compute_units);
  file.optional("usable_cores", device.usable_cores);
  file.optional("clock_mhz", device.clock_mhz);
  file.optional("memory_bytes", device.memory_bytes);
  file.optional("board_name", device.board_name);
  file.optional("pci_address", device.pci_address);
  file.optional("uuid", device.uuid);
  file.optional("environment", device.environment);
  file.derived("full_name", device_name(device));
}

void describe(auto& file, KernelRecord& kernel) {
  file.required("name", kernel.name);
  file.required("vendor_instructions", kernel.vendor_instructions);
  file.optional("portable", kernel.portable);
  file.optional("parameters", kernel.parameters);
  file.optional("tuned", kernel.tuned);
  file.optional("source_hash", kernel.source_hash);
  file.optional("build_options", kernel.build_options);
  file.optional("source_folder", kernel.source_folder);
  file.optional("dump_folder", kernel.dump_folder);
}

void describe(auto& file, Timing& timing) {
  file.derived("median", timing.scored ? std::optional(median(timing.samples)) : std::nullopt);
  file.required("samples", timing.samples);
}

void describe(auto& file, PhaseRecord& phases) {
  file.optional("binning", phases.binning);
  file.optional("upload", phases.upload);
  file.optional("download", phases.download);
}

void describe(auto& file, LimitRecord& limit) {
  file.required("rsqrt_per_second", limit.rsqrt_per_second);
  file.required("fma_per_second", limit.fma_per_second);
  file.optional("mixed_per_second", limit.mixed_per_second);
  file.derived("pairs_per_second", limit.pairs_per_second());
}

void describe(auto& file, SustainedInterval& interval) {
  file.required("end", interval.end);
  file.required("solves_per_second", interval.solves_per_second);
  file.optional("watts", interval.watts);
  file.optional("clock_mhz", interval.clock_mhz);
  file.optional("celsius", interval.celsius);
}

void describe(auto& file, SustainedRecord& sustained) {
  file.required("seconds", sustained.seconds);
  file.required("solves", sustained.solves);
  file.optional("pairs_per_second", sustained.pairs_per_second);
  file.optional("busy_share", sustained.busy_share);
  file.derived("last_over_first", sustained.last_over_first());
  file.derived("slowed_after", sustained.slowed_after());
  file.optional("series", sustained.series);
}

void describe(auto& file, EnergyRecord& energy) {
  file.optional("sensor", energy.sensor);
  file.optional("covers", energy.covers);
  file.optional("reason", energy.reason);
  file.optional("watts", energy.watts);
  file.optional("joules_per_solve", energy.joules_per_solve);
  file.optional("pairs_per_joule", energy.pairs_per_joule);
  file.optional("clock_mhz", energy.clock_mhz);
  file.optional("memory_clock_mhz", energy.memory_clock_mhz);
  file.optional("peak_celsius", energy.peak_celsius);
  file.optional("throttle_reasons", energy.throttle_reasons);
}

void describe(auto& file, WrongSolve& wrong) {
  file.required("solve", wrong.solve);
  file.required("point", wrong.point);
  file.unbounded("value", wrong.value);
  file.unbounded("expected", wrong.expected);
}

void describe(auto& file, VerificationRecord& verification) {
  file.optional("points_checked", verification.points_checked);
  file.optional("points_wrong", verification.points_wrong);
  file.unbounded("worst_share_of_bound", verification.worst_share_of_bound);
  file.unbounded("relative_l2_error", verification.relative_l2_error);
  file.optional("seed", verification.seed);
  file.optional("solves_checked", verification.solves_checked);
  file.optional("solves_wrong", verification.solves_wrong);
  file.optional("first_wrong", verification.first_wrong);
}

void describe(auto& file, Result& result) {
  Timing kernel{result.kernel_samples, result.has_score()};
  Timing solve{result.solve_samples, result.has_score()};
  file.required("workload", result.workload);
  file.optional("settings", result.settings);
  file.required("device", result.device);
  file.required("kernel", result.kernel);
  file.required("kernel_seconds", kernel);
  file.required("solve_seconds", solve);
  file.derived("pairs_per_second", result.pairs_per_second());
  file.derived("share_of_limit", result.share_of_limit());
  file.required("verified", result.verified);
  file.optional("verification", result.verification);
  file.optional("limit", result.limit);
  file.optional("sustained", result.sustained);
  file.optional("energy", result.energy);
  file.optional("clock", result.clock);
  file.optional("noisy", result.noisy);
  file.optional("phase_seconds", result.phases);
  file.optional("compile_seconds", result.compile_seconds);
  file.optional("cold_compile", result.cold_compile);
  file.optional("warmup_solves", result.warmup_solves);
  file.optional("warmup_seconds", result.warmup_seconds);
  file.optional("error", result.error);
  file.optional("refused", result.refused);
  file.optional("notes", result.notes);
  file.optional("skipped", result.skipped);
  file.optional("classic_estimate_seconds", result.classic_estimate_seconds);
  file.optional("share_timed", result.share_timed);
  file.optional("smoke", result.smoke);
  file.optional("suite_test", result.suite_test);
  file.optional("slow", result.slow);
  file.optional("rank", result.rank);
  file.optional("host_name", result.host_name);
}

void describe(auto& file, HostRecord& host) {
  file.optional("system", host.system);
  file.optional("processor", host.processor);
  file.optional("threads", host.threads);
  file.optional("compiler", host.compiler);
}

void describe(auto& file, Report& report) {
  file.derived("schema", schema);
  file.optional("version", report.version);
  file.optional("date", report.date);
  file.optional("label", report.label);
  file.optional("host", report.host);
  file.required("results", report.results);
}

class Writer {
 public:
  template <class T>
  static OrderedJson encode(T& value) {
    if constexpr (std::is_constructible_v<OrderedJson, T>) {
      return value;
    } else {
      Writer writer;
      describe(writer, value);
      return std::move(writer.object_);
    }
  }

  void required(const char* key, auto& value) { object_[key] = encode(value); }
  void optional(const char* key, auto& value) { required(key, value); }
  void unbounded(const char* key, double value) { required(key, value); }
  void derived(const char* key, auto value) { required(key, value); }

 private:
  template <class T>
  static OrderedJson encode(std::optional<T>& value) {
    return value ? encode(*value) : OrderedJson();
  }

  template <class T>
  static OrderedJson encode(std::vector<T>& values) {
    OrderedJson list = OrderedJson::array();
    for (T& value : values) list.push_back(encode(value));
    return list;
  }

  OrderedJson object_ = OrderedJson::object();
};

// One value of the file and its place, such as "results[2].device.name", for messages.
// The library's own conversions would turn 1.5 or true into an integer, and name no place.
class Reader {
 public:
  Reader(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

  template <class T>
  void read(T& value) const {
    if constexpr (std::is_same_v<T, bool>) {
      take(value, json_.is_boolean(), "true or false");
    } else if constexpr (std::is_same_v<T, double>) {
      take(value, json_.is_number(), "a number");
    } else if constexpr (std::is_same_v<T, std::string>) {
      take(value, json_.is_string(), "text");
    } else if constexpr (std::is_integral_v<T>) {
      expect(json_.is_number_integer(), "a whole number");
      take(value,
           json_.is_number_unsigned() ? std::in_range<T>(json_.get<std::uint64_t>())
                                      : std::in_range<T>(json_.get<std::int64_t>()),
           "within range");
    } else {
      expect(json_.is_object(), "an object");
      describe(*this, value);
    }
  }

  void required(const std::string& key, auto& value) const {
    if (!json_.contains(key)) throw InputError(place_of(key) + " is missing");
    Reader(json_[key], place_of(key)).read(value);
  }
  void optional(const std::string& key, auto& value) const {
    if (json_.contains(key)) required(key, value);
  }
  // JSON has neither infinity nor NaN, so those are written as null.
  void unbounded(const std::string& key, double& value) const {
    if (!json_.contains(key) || !json_[key].is_null()) return optional(key, value);
    value = std::numeric_limits<double>::infinity();
  }
  void derived(const char* /*key*/, const auto& /*value*/) const {}

 private:
  void read(Timing& timing) const {
    read<Timing>(timing);
    // The bounds are past any clock, and keep every rate and ratio finite.
    for (const double seconds : timing.samples) {
      if (seconds >= 1e-12 && seconds <= 1e12) continue;
      throw InputError(fmt::format("{} holds {}, but a sample must be a positive time in seconds",
                                   place_of("samples"), seconds));
    }
  }

  void read(WorkloadRecord& workload) const {
    read<WorkloadRecord>(workload);
    if (workload.pairs < 0) throw InputError(place_of("pairs") + " is negative");
  }

  // Release 1.0 told of a skipped kernel only in a note, and 1.1 of its estimate.
  void read(Result& result) const {
    read<Result>(result);
    constexpr std::string_view start = "classic was skipped: about ";
    for (const std::string& note : result.notes) {
      if (!note.starts_with(start) || result.classic_estimate_seconds > 0) continue;
      result.skipped = {"classic"};
      double time = 0;
      std::string unit;
      std::istringstream(note.substr(start.size())) >> time >> unit;
      result.classic_estimate_seconds = unit == "s" ? time : unit == "ms" ? time / 1000 : 0;
    }
  }

  template <class T>
  void read(std::map<std::string, T>& values) const {
    expect(json_.is_object(), "an object");
    for (const auto& item : json_.items()) required(item.key(), values[item.key()]);
  }

  template <class T>
  void read(std::optional<T>& value) const {
    if (!json_.is_null()) read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& values) const {
    expect(json_.is_array(), "a list");
    for (std::size_t i = 0; i < json_.size(); ++i) element(i).read(values.emplace_back());
  }

  template <class T>
  void read(std::array<T, 3>& values) const {
    expect(json_.is_array() && json_.size() == 3, "a list of three");
    for (std::size_t i = 0; i < 3; ++i) element(i).read(values[i]);
  }

  Reader element(std::size_t i) const { return {json_[i], fmt::format("{}[{}]", place_, i)}; }
  std::string place_of(const std::string& key) const { return join({place_, key}, "."); }

  void expect(bool holds, const std::string& what) const {
    if (!holds) throw InputError(place_ + " must be " + what);
  }

  void take(auto& value, bool fits, const std::string& what) const {
    expect(fits, what);
    json_.get_to(value);
  }

  const Json& json_;
  std::string place_;
};

// The parser could report depths itself, but then takes quadratic time on a long list.
int nesting(std::string_view text) {
  int depth = 0;
  int deepest = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) deepest = std::max(deepest, ++depth);
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return deepest;
}

Json parse_json(std::string_view text) {
  if (text.empty()) throw InputError("the file is empty");
  if (nesting(text) > deepest_nesting) {
    throw InputError("not a cutcp result file: its JSON is nested too deeply");
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw InputError("the file is truncated: its JSON ends early");
    throw InputError(fmt::format("not a cutcp result file: invalid JSON at byte {}", error.byte));
  } catch (const Json::out_of_range&) {
    throw InputError("a number is too large");
  }
}

Report read_document(const Json& document) {
  if (!document.contains("schema")) throw InputError("not a cutcp result file: it has no schema");
  const Json& version = document["schema"];
  if (!version.is_number_unsigned() || version == 0) {
    throw InputError("not a cutcp result file: its schema is not a version number");
  }
  if (version.get<std::uint64_t>() > schema) {
    throw InputError(fmt::format("schema {} needs a newer cutcp; this one reads schema {}",
                                 version.get<std::uint64_t>(), schema));
  }
  if (!document.contains("results")) throw InputError("not a cutcp result file: it has no results");
  Report report;
  Reader(document, "").read(report);
  return report;
}

}  // namespace

std::string to_json(const Report& report) {
  Report copy = report;  // `describe` serves the Reader too, so it takes nothing const
  return Writer::encode(copy).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Report parse_report(std::string_view text, const std::string& name) {
  try {
    return read_document(parse_json(text));
  } catch (const InputError& error) {
    throw InputError(printable(name + ": " + error.what()));
  }
}

Report read_report(const std::filesystem::path& path) {
  const auto unreadable = [&](int code) {
    return InputError(printable(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(code))));
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw unreadable(EISDIR);
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw unreadable(errno);
  std::ostringstream text;
  text << file.rdbuf();
  return parse_report(text.str(), path.string());
}

}  // namespace cutcp::bench
