#include <fmt/core.h>

#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "cutcp/frames_job.hpp"
#include "cutcp/internal/steps.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

struct Kind {
  Statistic statistic;
  const char* option;
  const char* help;
};

constexpr std::array kinds{
    Kind{Statistic::mean, "mean", "write the mean"},
    Kind{Statistic::standard_deviation, "std", "write the population standard deviation"},
    Kind{Statistic::minimum, "min", "write the minimum"},
    Kind{Statistic::maximum, "max", "write the maximum"},
    Kind{Statistic::fraction_above, "fraction-above",
         "write the fraction of frames with a value above --threshold"},
    Kind{Statistic::count, "count",
         "write the number of frames in which a point was not excluded"}};

OptionGroup statistics_options() {
  OptionGroup group{"Statistics", {}};
  for (const Kind& kind : kinds) group.options.push_back({kind.option, "OUT", kind.help});
  group.options.push_back({"threshold", "V", "for --fraction-above, in the unit of --units"});
  group.options.push_back(
      {"every", "N", "write numbered files, such as mean.0001.dx, for each N frames"});
  return group;
}

FramesJob job_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  FramesJob job{.inputs = arguments.operands(),
                .pqr = input_from(arguments, "").pqr,
                .first = arguments.integer("first", 1, 1),
                .step = arguments.integer("step", 1, 1),
                .every = arguments.integer("every", 0, 1),
                .settings = settings_from(arguments, Defaults::science),
                .lattice = lattice_from(arguments),
                .periodic = periodic_from(arguments),
                .devices = devices_from(invocation, Defaults::science),
                .verify = coverage_from(arguments),
                .threshold = arguments.number("threshold", 0),
                .center = selection_from(arguments, "center"),
                .profile = profile_from(arguments)};
  if (arguments.has("fit") && arguments.has("no-fit"))
    throw InputError("give either --fit or --no-fit");
  if (arguments.has("fit") || arguments.has("no-fit")) job.fit = selection_from(arguments, "fit");
  if (arguments.has("last")) job.last = arguments.integer("last", 1, 1);
  job.devices.solver.kernel = kernel_from(arguments.text("kernel", "auto"));
  if (arguments.has("fraction-above") != arguments.has("threshold")) {
    throw InputError("--fraction-above and --threshold must be given together");
  }
  std::vector<std::string> maps;
  for (const Kind& kind : kinds) {
    for (const std::string& path : arguments.texts(kind.option)) {
      job.outputs.push_back({kind.statistic, path});
      maps.push_back(path);
    }
  }
  if (job.outputs.empty() && job.profile.outputs.empty()) {
    throw InputError(
        "there is nothing to write; give --mean, --std, --min, --max, --fraction-above, --count or "
        "--profile");
  }
  job.file = file_options_from(invocation, maps);
  return job;
}

// For an entry of window_paths.
std::string unit_note(const FramesJob& job, std::size_t file) {
  const Units units = job.file.units.value_or(Units{});
  if (file >= job.outputs.size()) return ", in " + units.or_unit(Unit::volt).symbol();
  const auto& [statistic, path] = job.outputs[file];
  if (statistic == Statistic::count || statistic == Statistic::fraction_above) return "";
  return ", in " + units.for_map(path).symbol();
}

Exit run_frames(const Invocation& invocation) {
  const Stopwatch total;
  const Console& console = invocation.console;
  invocation.arguments.require_operands(1, SIZE_MAX, "at least one input");
  const FramesJob job = job_from(invocation);
  const FramesResult result =
      cutcp::run_frames(job, ProgressLine(console).callbacks(), invocation.cluster);
  if (result.verification && !result.verification->passed()) {
    if (console.leads) summarize(console, *result.verification);
    return Exit::wrong_result;
  }

  summarize(console, result.first_frame, result.cells);
  summarize(console, result.lattice);
  summarize(console, job.settings, result.first_frame);
  if (!job.outputs.empty()) summarize(invocation, result.devices);
  const FramesTimes& times = result.times;
  const double rate = static_cast<double>(result.frames) / (times.summing + times.writing);
  console.summarize("frames", fmt::format("{}, at {} per second", format_count(result.frames),
                                          format_figure(rate)));
  console.summarize("time",
                    fmt::format("{} (starting {}, summing {}, writing {})",
                                format_seconds(total.seconds()), format_seconds(times.starting),
                                format_seconds(times.summing), format_seconds(times.writing)));
  if (result.verification) summarize(console, *result.verification);
  const std::vector<std::string> first = window_paths(job, 1);
  const std::vector<std::string> last = window_paths(job, result.windows);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::string files = result.windows > 1 ? first[i] + " to " + last[i] : first[i];
    console.summarize("wrote", files + unit_note(job, i));
  }
  return Exit::done;
}

}  // namespace

Command frames_command() {
  return {
      .name = "frames",
      .operands = "IN [TRAJECTORY]...",
      .summary = "Compute statistics of the potential over a trajectory, such as its mean",
      .details = fmt::format(
          "{}\nEach model of each PQR file is a frame. If .dcd, .xtc, .trr or .nc files follow, "
          "they hold the\nframes, and IN gives the charges. All frames share the first one's "
          "lattice.\n{}\n{}",
          input_help, output_help, boundaries_help),
      .examples = {"models.pqr --potential screened --fit all --mean mean.dx --std std.dx",
                   "system.pqr run.xtc --smear 2.83 --every 100 --max max.mrc",
                   "system.pqr run.xtc --center POPC --profile z.csv",
                   "system.pqr run.dcd --units kT/e --threshold 1 --fraction-above above.dx"},
      .options =
          {frame_options(boundary_options(
               {center_option(),
                fit_option(),
                {"no-fit", "", "take the frames as they are, even if the molecule moves"},
                verify_option("compare the first frame with a float64 sum; =all for every point"),
                untuned_option()})),
           statistics_options(), profile_options(), input_options(Models::all),
           potential_options(Defaults::science), solvation_options(),
           lattice_options(Defaults::science), output_options(map_units_help), device_options()},
      .ranks = Ranks::all,
      .run = run_frames};
}

}  // namespace cutcp::cli
