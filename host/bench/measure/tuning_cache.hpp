// The winners of `cutcp tune`: a small JSON file for each device, driver, kernel source, precision
// and choice of instructions, in the user's cache folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cutcp/error.hpp"
#include "cutcp/solver.hpp"

namespace cutcp::bench {

/// Throws InputError if neither XDG_CACHE_HOME nor HOME is set.
std::filesystem::path tuning_path(const Device& device, const SolverOptions& options);

/// The file that stores `options.parameters`.
std::string tuning_text(const Device& device, const SolverOptions& options);

/// A file that is damaged, or whose parameters the device cannot run, gets only a warning.
std::optional<KernelParameters> load_tuning(const Device& device, const SolverOptions& options,
                                            const WarningHandler& warn);

}  // namespace cutcp::bench
