// The first steps of every job: getting its atoms and its devices.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

/// The leader loads the input, and gives the atoms and the cell to the other ranks.
Frame load_on_cluster(Input input, const Callbacks& callbacks, const Cluster& cluster);

/// The settings that a frame is summed with: in a periodic run, they get the frame's own cell.
/// Throws InputError if it has none.
Settings settings_for(const Frame& frame, Settings settings, bool periodic);

inline bool is_pb(const Settings& settings) {
  return settings.potential == Potential::poisson_boltzmann;
}

/// What a file's header says of where its values come from.
std::string source_of(const std::vector<std::string>& inputs);

/// Throws InputError for a range that names no atom. `setting` is for the message.
void validate_ranges(std::string_view setting, std::span<const AtomRange> ranges);

/// Each device that the selection names; in a cluster, this rank's own among them.
std::vector<Device> select_devices(const std::string& selection, const Cluster& cluster);

/// Puts the tuned parameters into `solver`, if all devices have the same. True if it did.
bool apply_tuning(const TuningSource& tuning, std::span<const Device> devices,
                  SolverOptions& solver);

}  // namespace cutcp
