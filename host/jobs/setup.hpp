// The first steps of every job: getting its atoms and its devices.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

/// The leader loads the input, and gives the atoms and the cell to the other ranks.
Frame load_on_cluster(Input input, const Callbacks& callbacks, const Cluster& cluster);

/// The frame's cell. Throws InputError if it has none; `where` names the file or the frame.
const Cell& required_cell(const Frame& frame, const std::string& where);

/// Each device that the selection names; in a cluster, this rank's own among them.
std::vector<Device> select_devices(const std::string& selection, const Cluster& cluster);

/// choose_devices, with a warning for each broken driver.
DeviceChoice choose_and_warn(const DeviceOptions& options, const Callbacks& callbacks,
                             const Cluster& cluster = {});

/// Puts the tuned parameters into `solver`, if all devices have the same. True if it did.
bool apply_tuning(const TuningSource& tuning, std::span<const Device> devices,
                  SolverOptions& solver);

}  // namespace cutcp
