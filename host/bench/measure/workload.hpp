// What a benchmark times: atoms, a lattice and settings.
#pragma once

#include "cutcp/bench/benchmark.hpp"

namespace cutcp::bench {

struct Workload {
  Atoms atoms;
  Lattice lattice;
  Settings settings;
  WorkloadRecord record;
  Precision precision = Precision::float32;
  bool is_field = false;  ///< at all atoms, in place of a map
  std::string suite_test;
};

/// Throws InputError if there is nothing to sum, or if the host cannot hold the map.
Workload prepare_workload(const std::string& name, Atoms atoms, const LatticeOptions& lattice,
                          Settings settings, Precision precision);

/// The tests that the suite adds to an input: float64 with the same settings, and then a `coulomb`
/// map and the field at all atoms, in the input's cell if it has one, and the linearized
/// Poisson-Boltzmann map of its innermost atoms.
std::vector<Workload> suite_of(const Workload& workload, const std::optional<Cell>& cell);

/// A cube of at most `edge` points along each axis, in the midst of the atoms.
Workload part_of(const Workload& workload, int edge);

}  // namespace cutcp::bench
