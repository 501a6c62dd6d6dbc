#include "cli/frame_outputs.hpp"

#include <fmt/core.h>

#include <array>

#include "cli/output.hpp"
#include "formats/map_encoder.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

struct Kind {
  Statistic statistic;
  const char* option;
  const char* help;
  const char* quantity;  // for a file's header
};

constexpr std::array kinds{
    Kind{Statistic::mean, "mean", "write the mean", "mean potential"},
    Kind{Statistic::standard_deviation, "std", "write the population standard deviation",
         "standard deviation of the potential"},
    Kind{Statistic::minimum, "min", "write the minimum", "minimum potential"},
    Kind{Statistic::maximum, "max", "write the maximum", "maximum potential"},
    Kind{Statistic::fraction_above, "fraction-above", "write the share of frames above --threshold",
         "fraction of frames above"},
    Kind{Statistic::count, "count", "write in how many frames each point was not excluded",
         "count of frames"}};

double threshold_from(const Arguments& arguments) {
  if (arguments.has("fraction-above") != arguments.has("threshold")) {
    throw InputError("--fraction-above and --threshold must be given together");
  }
  return arguments.number("threshold", 0);
}

std::string source_of(const std::vector<std::string>& inputs) {
  if (inputs.size() == 1) return inputs.front();
  return inputs.front() + (inputs.size() > 2 ? " ... " : " ") + inputs.back();
}

// "mean.dx.gz" becomes "mean.0001.dx.gz". The path has a map format's extension.
std::string numbered(std::string path, std::int64_t window) {
  std::size_t dot = path.rfind('.');
  if (lower_case(path).ends_with(".gz")) dot = path.rfind('.', dot - 1);
  return path.insert(dot, fmt::format(".{:04}", window));
}

}  // namespace

OptionGroup statistics_options() {
  OptionGroup group{"Statistics", {}};
  for (const Kind& kind : kinds) group.options.push_back({kind.option, "OUT", kind.help});
  group.options.push_back({"threshold", "V", "for --fraction-above, in the unit of --units"});
  group.options.push_back(
      {"every", "N", "write numbered files, such as mean.0001.dx, for each N frames"});
  return group;
}

FrameOutputs::FrameOutputs(const Invocation& invocation)
    : window_frames(invocation.arguments.integer("every", 0, 1)) {
  const Arguments& arguments = invocation.arguments;
  MapFileOptions common = file_options_from(invocation);
  common.source = source_of(arguments.operands());
  const Units units = common.units.value_or(Units{});
  const double threshold = threshold_from(arguments);
  statistics = {.wanted = {}, .threshold = threshold / units.factor()};

  for (const Kind& kind : kinds) {
    MapFileOptions options = common;
    options.quantity = kind.quantity;
    if (kind.statistic == Statistic::fraction_above) {
      options.quantity += fmt::format(" {} {}", threshold, describe_units(units));
    }
    if (kind.statistic == Statistic::fraction_above || kind.statistic == Statistic::count) {
      options.units.reset();
    }
    for (const std::string& path : arguments.texts(kind.option)) {
      if (invocation.cluster.leads()) check_map_path(path);
      outputs.push_back({kind.statistic, path, options});
      statistics.wanted.insert(kind.statistic);
    }
  }
  if (outputs.empty()) {
    throw InputError(
        "there is nothing to write; give --mean, --std, --min, --max, --fraction-above or --count");
  }
  warn_of_unused_slice(invocation, paths(1));
  if (invocation.cluster.leads()) check_outputs(paths(1), arguments.operands());
}

std::vector<std::string> FrameOutputs::paths(std::int64_t window) const {
  std::vector<std::string> names;
  names.reserve(outputs.size());
  for (const Output& output : outputs) {
    names.push_back(window_frames > 0 ? numbered(output.path, window) : output.path);
  }
  return names;
}

WindowFiles::WindowFiles(const FrameOutputs& outputs, std::int64_t window,
                         const MapDescription& map)
    : lattice_(map.lattice), precision_(map.precision) {
  const std::vector<std::string> paths = outputs.paths(window);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    MapFileOptions options = outputs.outputs[i].options;
    options.settings = map.settings;
    options.molecule = &map.molecule;
    writers_.emplace_back(outputs.outputs[i].statistic,
                          MapWriter(paths[i], lattice_, precision_, options));
  }
}

void WindowFiles::append(PlaneRange planes, const Tally& tally) {
  values_.resize(tally.count.size() * value_size(precision_));
  for (auto& [statistic, writer] : writers_) {
    tally.evaluate(statistic, precision_, values_);
    writer.append(Slab::view(lattice_, planes, precision_, values_.data()));
  }
}

void WindowFiles::commit() {
  for (auto& [statistic, writer] : writers_) writer.finish();
  for (auto& [statistic, writer] : writers_) writer.commit();
}

}  // namespace cutcp::cli
