#include <fmt/core.h>

#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "cutcp/frames_job.hpp"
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
                .settings = settings_from(arguments),
                .lattice = lattice_from(arguments),
                .periodic = arguments.has("periodic"),
                .devices = devices_from(invocation),
                .verify = coverage_from(arguments),
                .threshold = arguments.number("threshold", 0),
                .center = center_from(arguments),
                .profile = profile_from(arguments)};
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

  summarize(console, result.first_frame.atoms);
  if (result.cells) summarize(console, *result.cells);
  summarize(console, result.lattice);
  summarize(console, job.settings);
  summarize(invocation, result.devices);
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
    console.summarize("wrote", result.windows > 1 ? first[i] + " to " + last[i] : first[i]);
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
          "lattice. They are not aligned,\nbut --center removes their drift.\n{}\n{}",
          input_help, output_help, potential_advice),
      .examples =
          {"models.pqr --mean mean.dx --std std.dx",
           "system.pqr run.xtc --periodic --every 100 --max max.mrc",
           "system.pqr run.xtc --periodic --potential coulomb --smear 1 --profile z.csv",
           "system.pqr run.dcd --potential screened --threshold 0.1 --fraction-above above.dx"},
      .options = {frame_options(
                      {periodic_option(), center_option(),
                       verify_option(
                           "compare the first frame with a float64 sum; =all for every point"),
                       untuned_option()}),
                  statistics_options(), profile_options(), input_options(Models::all),
                  with_smear(potential_options()), lattice_options(), output_options(),
                  device_options()},
      .ranks = Ranks::all,
      .run = run_frames};
}

}  // namespace cutcp::cli
