// One problem to time, with the records that identify it in a result.
#pragma once

#include <string>

#include "bench/records/result.hpp"
#include "cutcp/map.hpp"

namespace cutcp::bench {

struct Workload {
  /// Counts the pairs. Throws InputError if there are none, or if the host cannot hold the map.
  Workload(const std::string& name, Atoms given_atoms, const Lattice& given_lattice,
           const Settings& given_settings, Precision precision);

  Atoms atoms;
  Lattice lattice;
  Settings settings;
  WorkloadRecord record;
  SettingsRecord settings_record;
};

}  // namespace cutcp::bench
