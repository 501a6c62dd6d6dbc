// The winner of a search is kept as a small JSON file in the user's cache folder. Its name is the
// fingerprint of its key: the device, driver, kernel source, precision, choice of instructions, and
// a full-range potential with its tolerance.
#include "bench/measure/tune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "bench/measure/row.hpp"
#include "cutcp/internal/warnings.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/host.hpp"
#include "support/output_file.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

using Json = nlohmann::json;

constexpr int schema = 1;
constexpr double candidate_seconds = 0.5;
// Less than this is as likely to be noise.
constexpr double least_gain = 0.015;

bool beats(const Result& challenger, const Result& holder) {
  if (!challenger.has_score() || !holder.has_score()) return challenger.has_score();
  return median(challenger.kernel_samples) < (1 - least_gain) * median(holder.kernel_samples);
}

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json key_of(const Device& device, const SolverOptions& solver, const Settings& settings) {
  Json key{{"device", device.name},
           {"platform", device.platform},
           {"driver", device.driver},
           {"kernel", to_string(solver.kernel)},
           {"source_hash", source_hash(solver)},
           {"precision", precision_name(solver.precision)},
           {"portable", solver.portable}};
  if (settings.is_full_range()) {
    key.update({{"potential", to_string(settings.potential)},
                {"tolerance", settings.relative_tolerance()}});
  }
  return key;
}

std::filesystem::path path_of(const Json& key) {
  return user_cache_folder() / "cutcp" / fmt::format("tuning-{}.json", fingerprint(text_of(key)));
}

std::filesystem::path store(const Json& key, const KernelParameters& parameters) {
  if (user_cache_folder().empty()) throw InputError("neither XDG_CACHE_HOME nor HOME is set");
  std::filesystem::path path = path_of(key);
  std::filesystem::create_directories(path.parent_path());
  write_file(path, text_of({{"schema", schema}, {"key", key}, {"parameters", parameters}}));
  return path;
}

// What was stored for another source of the kernel serves until this one is tuned: the latest such
// file.
std::filesystem::path find_file(const Device& device, const SolverOptions& solver,
                                const Settings& settings) {
  Json key = key_of(device, solver, settings);
  std::filesystem::path found = path_of(key);
  std::error_code ignored;
  if (std::filesystem::exists(found, ignored)) return found;
  auto latest = std::filesystem::file_time_type::min();
  for (const auto& file : std::filesystem::directory_iterator(found.parent_path(), ignored)) {
    if (!file.is_regular_file(ignored) || file.last_write_time(ignored) <= latest) continue;
    const Json stored = Json::parse(std::ifstream(file.path()), nullptr, false);
    const Json::json_pointer hash("/key/source_hash");
    if (!stored.contains(hash)) continue;
    key["source_hash"] = stored[hash];
    if (path_of(key) != file.path()) continue;
    found = file.path();
    latest = file.last_write_time(ignored);
  }
  return found;
}

KernelParameters read_parameters(std::istream& file, const Device& device,
                                 const SolverOptions& solver) {
  const Json json = Json::parse(file);
  if (json.at("schema") != schema) throw InputError("its schema is not this release's");
  auto parameters = json.at("parameters").get<KernelParameters>();
  // An older file lacks the parameters that were added since.
  for (const KernelShape& shape :
       possible_shapes(solver.kernel, device, solver.precision, parameters)) {
    if (!parameters.empty() && std::ranges::includes(shape.parameters, parameters))
      return parameters;
  }
  throw InputError("its parameters do not fit the device");
}

}  // namespace

Tuning search(const std::function<Result(const KernelParameters&)>& measure,
              const std::vector<Tunable>& space, double seconds) {
  const Stopwatch stopwatch;
  Tuning tuning{.best = measure({})};
  std::set<KernelParameters> tried{tuning.best.kernel.parameters};
  double longest = stopwatch.seconds();

  for (bool gained = true; gained;) {
    gained = false;
    for (const auto& [name, values] : space) {
      for (const int value : values) {
        KernelParameters parameters = tuning.best.kernel.parameters;
        parameters[name] = value;
        if (!tried.insert(parameters).second) continue;
        const double start = stopwatch.seconds();
        if (start + longest > seconds) return {tuning.best, false};
        const Result challenger = measure(parameters);
        // The machine may only have become quieter, so the holder gets a second run.
        if (beats(challenger, tuning.best) &&
            beats(challenger, measure(tuning.best.kernel.parameters))) {
          tuning.best = challenger;
          gained = true;
        }
        longest = std::max(longest, stopwatch.seconds() - start);
      }
    }
  }
  return tuning;
}

Tuning run_tuning(const TuningJob& job, const Callbacks& callbacks) {
  require_range("`time`", job.time, 0.001, 1e6);
  job.settings.validate();
  const Callbacks in_turn = one_at_a_time(callbacks);
  RowTask row{job.device ? *job.device : default_device(), job.solver, {.time = candidate_seconds}};
  const Kernel kernel = row.solver.kernel = resolve(job.solver.kernel, row.device);
  if (tunables(kernel).empty()) {
    throw InputError(fmt::format("`kernel` {} has nothing to tune", to_string(kernel)));
  }
  for (const std::string& message : broken_platforms()) warn(in_turn, message);
  // Large enough to fill the device, and small enough to try many candidates.
  Input input = job.input;
  if (input.name.empty())
    input.name = row.device.type == DeviceType::cpu ? "water:50" : "water:100";
  const Workload workload = prepare_workload(input.name, load_on_cluster(input, in_turn, {}).atoms,
                                             job.lattice, job.settings, job.solver.precision);
  SharedReference reference;
  const auto measure = [&](const KernelParameters& parameters) {
    row.solver.parameters = parameters;
    row.schedule.seed = fresh_seed();
    Result result = blank_result(workload, row);
    run_row(workload, row, reference, in_turn, result);
    if (job.tried) job.tried(result);
    return result;
  };
  Tuning tuning = search(measure, tunables(kernel), job.time);
  if (!job.store || !tuning.best.has_score()) return tuning;
  try {
    tuning.file =
        store(key_of(row.device, row.solver, job.settings), tuning.best.kernel.parameters);
  } catch (const std::runtime_error& error) {
    warn(in_turn, fmt::format("the tuning is not stored: {}", error.what()));
  }
  return tuning;
}

TuningSource stored_tuning(WarningHandler warn, const Settings& settings) {
  return [warn = std::move(warn), settings](
             const Device& device, SolverOptions solver) -> std::optional<KernelParameters> {
    if (user_cache_folder().empty()) return {};
    solver.kernel = resolve(solver.kernel, device);
    const std::filesystem::path path = find_file(device, solver, settings);
    try {
      if (std::ifstream file(path); file) return read_parameters(file, device, solver);
    } catch (const std::exception& error) {
      if (!warn) return {};
      warn(fmt::format("ignoring the tuning file '{}' until the device is tuned again: {}",
                       path.string(), error.what()));
    }
    return {};
  };
}

}  // namespace cutcp::bench
