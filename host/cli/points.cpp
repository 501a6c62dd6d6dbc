#include <fmt/core.h>

#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/points_job.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

std::vector<Vec3> points_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  PointsFileOptions options;
  if (arguments.has("at-units")) {
    options.at_units = arguments.choice<LengthUnit>("at-units", {{"A", LengthUnit::angstrom},
                                                                 {"Å", LengthUnit::angstrom},
                                                                 {"angstrom", LengthUnit::angstrom},
                                                                 {"bohr", LengthUnit::bohr},
                                                                 {"au", LengthUnit::bohr},
                                                                 {"nm", LengthUnit::nanometer}});
  }
  std::vector<Vec3> points;
  for (const std::string& path : arguments.texts("at")) {
    const std::vector<Vec3> more = read_points_file(path, options);
    points.insert(points.end(), more.begin(), more.end());
  }
  return points;
}

PointsJob points_job_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.has("at") == arguments.has("atoms"))
    throw InputError("give either --at or --atoms, to say where the points are");
  const std::map<std::string, LeaveOut> own_atoms{
      {"atom", LeaveOut::atom}, {"residue", LeaveOut::residue}, {"bonded", LeaveOut::bonded}};
  const auto own = own_atoms.find(lower_case(arguments.text("leave-out")));
  if (own != own_atoms.end() && arguments.has("at"))
    throw InputError("--leave-out " + own->first + " needs --atoms");
  if (arguments.has("at-units") && !arguments.has("at")) throw InputError("--at-units needs --at");
  if (arguments.texts("output").size() != 1)
    throw InputError("exactly one output is required, such as -o out.csv");
  const AtomSelection atoms = selection_from(arguments, "atoms");
  PointsJob job{.inputs = arguments.operands(),
                .pqr = input_from(arguments, "").pqr,
                .first = arguments.integer("first", 1, 1),
                .step = arguments.integer("step", 1, 1),
                .atoms = atoms.all ? std::vector<AtomRange>() : atoms.atoms,
                .leave_out = own != own_atoms.end() ? own->second : LeaveOut::atom,
                .settings = settings_from(arguments, Defaults::science),
                .periodic = periodic_from(arguments),
                .devices = devices_from(invocation, Defaults::science),
                .verify = coverage_from(arguments),
                .output = arguments.text("output"),
                .units = units_from(invocation),
                .field_unit = arguments.choice<FieldUnit>(
                    "field-units", {{"auto", FieldUnit::per_angstrom},
                                    {"MV/cm", FieldUnit::megavolt_per_centimeter}})};
  job.all_atoms = atoms.all;
  if (!atoms.all) job.more_atoms.residues = atoms.residues;
  if (own == own_atoms.end()) job.region = selection_from(arguments, "leave-out");
  job.center = selection_from(arguments, "center");
  job.fit = selection_from(arguments, "fit");
  if (arguments.has("last")) job.last = arguments.integer("last", 1, 1);
  job.devices.solver.kernel = kernel_from(arguments.text("kernel", "auto"));
  if (arguments.has("at")) {
    check_outputs({&job.output, 1}, arguments.texts("at"));
    job.points = points_from(invocation);
  }
  return job;
}

Exit run_points(const Invocation& invocation) {
  const Stopwatch total;
  const Console& console = invocation.console;
  invocation.arguments.require_operands(1, SIZE_MAX, "at least one input");
  const PointsJob job = points_job_from(invocation);
  const PointsResult result =
      cutcp::run_points(job, ProgressLine(console).callbacks(), invocation.cluster);
  const std::optional<PointVerification>& check = result.verification;
  if (check && !check->passed()) {
    if (!console.leads) return Exit::wrong_result;
    if (check->points_wrong == 0) {
      complain(
          "error",
          fmt::format("the relative L2 errors are {:.2g} (potential) and {:.2g} (field), which "
                      "is more than --tolerance allows; nothing is written",
                      check->potential_l2_error, check->field_l2_error));
      return Exit::wrong_result;
    }
    complain("error",
             fmt::format("{} of {} points checked are wrong, and nothing is written; the worst, in "
                         "row {}, is off by {:.3g} times the bound",
                         format_count(check->points_wrong), format_count(check->points_checked),
                         check->worst_point + 1, check->worst_share_of_bound));
    return Exit::wrong_result;
  }

  summarize(console, result.first_frame, result.cells);
  summarize(console, job.settings.at_points(), result.first_frame);
  summarize(invocation, result.devices);
  console.summarize("points", format_count(result.points));
  if (invocation.arguments.has("atoms") || invocation.arguments.has("leave-out"))
    console.summarize("left out", invocation.arguments.text("leave-out", "atom"));
  console.summarize("frames", format_count(result.frames));
  console.summarize("units", fmt::format("potential in {}, field in {}", job.units.symbol(),
                                         job.units.field_symbol(job.field_unit)));
  console.summarize("time", fmt::format("{} (solving {})", format_seconds(total.seconds()),
                                        format_seconds(result.solving_seconds)));
  if (check) {
    console.summarize(
        "verified",
        fmt::format("{} of {} points, relative L2 error {:.2g} (potential) and {:.2g} (field)",
                    format_count(check->points_checked), format_count(check->points),
                    check->potential_l2_error, check->field_l2_error));
  }
  console.summarize("wrote", job.output);
  return Exit::done;
}

}  // namespace

Command points_command() {
  OptionGroup output = output_options("e/A");
  std::erase_if(output.options, [](const Option& option) { return option.name == "slice"; });
  output.options.push_back(
      {"field-units", "UNIT", "MV/cm (default: --units per Å, or atomic units with au)"});
  return {
      .name = "points",
      .operands = "IN [TRAJECTORY]...",
      .summary = "Compute the potential and field at points or atoms, for each frame",
      .details = fmt::format(
          "{}\nEach model of each PQR file is a frame, unless .dcd, .xtc, .trr or .nc files "
          "follow.\nThe output is a table with a row for each frame and point.\n{}",
          input_help, boundaries_help),
      .examples = {"protein.pqr --at surface.csv -o out.csv",
                   "system.pqr run.xtc --atoms 12,57-60 --field-units MV/cm -o out.csv"},
      .options =
          {frame_options(boundary_options(
               {{"o,output", "OUT", "the table to write: .csv, .csv.gz or .npy"},
                {"at", "FILE", "the points: rows of x, y and z, or an XYZ or MSMS .vert file"},
                {"at-units", "UNIT",
                 "the unit of --at: A, bohr or nm (default: that of the columns, else Å)"},
                {"atoms", "WHICH", "use these atoms as the points, such as 12,57-60, LIG or all"},
                {"leave-out", "WHAT",
                 "atom (the default), residue, bonded, or a region such as 1-40,LIG"},
                center_option(),
                fit_option(),
                verify_option(
                    "compare the first frame with a float64 sum; =all for every point")})),
           input_options(Models::all), potential_options(Defaults::science), output,
           device_options("auto, tiled, vector or reference")},
      .ranks = Ranks::all,
      .run = run_points};
}

}  // namespace cutcp::cli
