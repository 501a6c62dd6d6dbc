#include "cli/summary.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cutcp/pb.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

std::string describe(const CellRange& cells) {
  const auto edge = [&](int n) {
    const std::string shortest = fmt::format("{:.5g}", cells.shortest[n]);
    const std::string longest = fmt::format("{:.5g}", cells.longest[n]);
    return shortest == longest ? shortest : fmt::format("({} to {})", shortest, longest);
  };
  return fmt::format("{} × {} × {} Å, periodic", edge(0), edge(1), edge(2));
}

bool summarize_residual(const Console& console, const Verification& verification, double residual) {
  if (verification.passed()) {
    console.summarize("verified", fmt::format("relative residual {:.2g} in float64; the surface "
                                              "and the faces are right where sampled",
                                              residual));
  } else {
    complain(
        "error",
        fmt::format(
            "the map is wrong, and is not written: its relative residual is {:.2g}, and {} of the "
            "nodes checked are wrong",
            residual, format_count(verification.points_wrong)));
  }
  return verification.passed();
}

}  // namespace

void summarize(const Console& console, const Lattice& lattice) {
  console.summarize(
      "lattice",
      fmt::format("{} × {} × {} points, {} Å apart, from ({:.10g}, {:.10g}, {:.10g})",
                  lattice.counts[0], lattice.counts[1], lattice.counts[2], lattice.spacing,
                  lattice.origin[0], lattice.origin[1], lattice.origin[2]));
}

void summarize(const Console& console, std::span<const Atom> atoms) {
  double charge = 0;
  for (const Atom& atom : atoms) charge += atom.charge;
  // Rounding must not make a neutral molecule "-0.000".
  if (std::abs(charge) < 0.0005) charge = 0;
  console.summarize(
      "atoms", fmt::format("{}, net charge {:.3f} e", format_count(std::ssize(atoms)), charge));
}

void summarize(const Console& console, const Frame& frame, const std::optional<CellRange>& cells) {
  summarize(console, frame.atoms);
  if (cells) return console.summarize("cell", describe(*cells));
  if (frame.cell) console.summarize("cell", "not used: the boundaries are open");
  if (!frame.cell && frame.why_no_cell == NoCell::crystal) {
    console.summarize("cell", "not used, as its space group is not P 1: the boundaries are open");
  }
}

void summarize(const Console& console, const Settings& settings, const Frame& frame) {
  console.summarize("potential", settings.description());
  if (settings.potential != Potential::poisson_boltzmann) return;
  console.summarize("radii", has_own_radii(frame)
                                 ? "from the topology"
                                 : "Bondi's, by element, as the topology has none");
}

void summarize(const Invocation& invocation, const DeviceChoice& choice) {
  const SolverOptions& options = choice.solver;
  const auto line = [&](const std::string& device, Kernel kernel) {
    invocation.console.summarize("device", device);
    invocation.console.summarize(
        "kernel", join({std::string(to_string(kernel)), options.portable ? "portable" : "",
                        options.precision == Precision::float64 ? "double precision" : "",
                        choice.tuned ? "tuned" : ""}));
  };
  if (choice.devices.empty()) line("none: the sum ran on the host", options.kernel);
  for (const Device& device : choice.devices) {
    line(fmt::format("{}: {}", device.index, full_name(device)), resolve(options.kernel, device));
  }
  if (invocation.cluster.size > 1) {
    invocation.console.summarize("ranks", std::to_string(invocation.cluster.size));
  }
}

bool summarize(const Console& console, const Verification& verification) {
  if (verification.residual)
    return summarize_residual(console, verification, *verification.residual);
  const auto [i, j, k] = verification.worst_point;
  const std::string worst = fmt::format(
      "the worst, ({}, {}, {}), is {:.9g} e/Å, expected {:.9g}: {:.3g} of the bound", i, j, k,
      verification.worst_value, verification.worst_reference, verification.worst_share_of_bound);
  const std::string checked = format_count(verification.points_checked);
  if (verification.points_wrong == 0 && !verification.meets_tolerance) {
    complain(
        "error",
        fmt::format("the map's relative L2 error is {:.2g}, and its RMS error {:.2g} e/Å, which "
                    "is more than --tolerance allows; it is not written",
                    verification.relative_l2_error, verification.rms_error));
    return false;
  }
  if (!verification.passed()) {
    complain("error",
             fmt::format("the map is wrong at {} of {} points checked, and is not written; {}",
                         format_count(verification.points_wrong), checked, worst));
    return false;
  }
  console.summarize("verified",
                    fmt::format("{} of {} points, relative L2 error {:.2g}, RMS error {:.2g} e/Å",
                                checked, format_count(verification.points),
                                verification.relative_l2_error, verification.rms_error));
  if (verification.worst_share_of_bound > 0) console.summarize("", worst);
  return true;
}

}  // namespace cutcp::cli
