// The benchmark's whole method in one function: atoms, bins, the neighbour table, and a launch of
// `classic`. Simulators and research GPUs run this, since it asks little of a driver, and since
// any other launch would spoil their count of cycles.
#pragma once

#include "cutcp/solver.hpp"

namespace cutcp {

/// Overwrites the map with the short-range potential. The device may have only OpenCL 1.0.
SolveTimes solve_in_one_launch(const Device& device, const SolverOptions& options,
                               std::span<const Atom> atoms, const Settings& settings, Map& map);

}  // namespace cutcp
