// The options that choose devices and kernels, and the check of what they compute.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cutcp/solver.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::cli {

/// `kernel_help` says what --kernel takes in this command.
OptionGroup device_options(
    const std::string& kernel_help = "auto, classic, tiled, vector or reference");
Option untuned_option();

Kernel parse_kernel(const std::string& word);
/// All but the kernel and its parameters.
SolverOptions solver_options_from(const Arguments& arguments);
/// Each device that --device names; under MPI, this rank's own among them.
std::vector<Device> devices_from(const Invocation& invocation);

/// Puts the stored tuning into the options, if all devices have the same and the user wants it.
bool apply_tuning(const Invocation& invocation, const std::vector<Device>& devices,
                  SolverOptions& options);

/// The devices that share the work on a map, and their options.
struct SolverChoice {
  explicit SolverChoice(const Invocation& invocation);

  /// Prints the summary's lines for device and kernel.
  void summarize(const Invocation& invocation) const;

  SolverOptions options;
  std::vector<Device> devices;  ///< none for the reference kernel
  bool tuned = false;
};

Option verify_option(const std::string& help);
std::optional<Coverage> coverage_from(const Arguments& arguments);
/// Puts a passed check in the summary, or a failed one on standard error. True if it passed.
bool report(const Console& console, const Verification& verification);

}  // namespace cutcp::cli
