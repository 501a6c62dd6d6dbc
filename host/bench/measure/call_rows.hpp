// The suite's rows that time only whole calls, so the kernel's samples are the solve's. Each solve
// is checked against the first, and that against the host.
#pragma once

#include "bench/measure/row.hpp"

namespace cutcp::bench {

/// The potential and the field at all atoms.
void measure_field(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
                   Result& result);
/// A linearized Poisson-Boltzmann map, in which all atoms have one radius.
void measure_pb(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
                Result& result);

}  // namespace cutcp::bench
