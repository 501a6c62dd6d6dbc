// Steps of the jobs that the program and the Python package also take by themselves.
#pragma once

#include "cutcp/frames_job.hpp"

namespace cutcp {

/// The devices that share the work on one map, with their tuning. Each broken driver gets a
/// warning.
CUTCP_API DeviceChoice choose_and_warn(const DeviceOptions& options, const Callbacks& callbacks,
                                       const Cluster& cluster = {});

/// Throws InputError if an output cannot be written, is given twice, or would replace an input
/// or a file that may be one.
/// "-" stands for standard output among the outputs, and for standard input among the inputs.
CUTCP_API void check_outputs(std::span<const std::string> outputs,
                             std::span<const std::string> inputs);

/// The files of a window, counted from 1: the job's outputs in their order, then its profiles.
CUTCP_API std::vector<std::string> window_paths(const FramesJob& job, std::int64_t window);

/// Throws InputError unless the extension names a format and the file can be created. The path
/// "-" is standard output, which gets the format .dx.
CUTCP_API void check_map_path(const std::filesystem::path& path);

/// Whether this build reads Amber NetCDF in the HDF5 layout, which takes netCDF's library. It
/// runs that in a child process.
CUTCP_API bool reads_netcdf4();

/// Whether a name starts with "water:" or "droplets:".
CUTCP_API bool is_workload(std::string_view name);

/// An atom's atomic number by its names, and by its mass in u, which tells virtual sites, Drude
/// particles and beads. Those get 0.
CUTCP_API std::uint8_t element_by_mass(std::string_view name, std::string_view residue,
                                       double mass);

}  // namespace cutcp
