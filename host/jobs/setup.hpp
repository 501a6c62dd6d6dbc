// The first steps of every job: getting its atoms and its devices.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

/// The leader loads the input, and gives the atoms and the cell to the other ranks.
Frame load_on_cluster(Input input, const Callbacks& callbacks, const Cluster& cluster);

/// The settings that a frame is summed with. This is the one place that turns a job's `periodic`
/// into a cell: the frame's own, in place of any that the settings have. Throws InputError if the
/// frame has none; `where` names the file or the frame.
Settings settings_for(const Frame& frame, Settings settings, bool periodic,
                      const std::string& where);

/// A job's lattice, which covers the cell if the job is periodic, and else the atoms.
Lattice lattice_for(const Frame& frame, const LatticeOptions& options, bool periodic,
                    const AtomSelection& center);

/// Throws InputError for a range that names no atom. `setting` is for the message.
void validate_ranges(std::string_view setting, std::span<const AtomRange> ranges);

/// Each device that the selection names; in a cluster, this rank's own among them.
std::vector<Device> select_devices(const std::string& selection, const Cluster& cluster);

/// Warns if a verified result, which is within its bound at each point, misses the tolerance as a
/// whole. `what` is "map", "potential" or "field".
void check_tolerance(std::string_view what, double l2_error, const Settings& settings,
                     const Callbacks& callbacks);

/// Puts the tuned parameters into `solver`, if all devices have the same. True if it did.
bool apply_tuning(const TuningSource& tuning, std::span<const Device> devices,
                  SolverOptions& solver);

}  // namespace cutcp
