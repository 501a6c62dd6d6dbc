// A row that times the potential and the field at all atoms.
#pragma once

#include "bench/measure/row.hpp"

namespace cutcp::bench {

/// Only whole calls are timed, so the kernel's samples are the solve's. They are checked as maps
/// are.
void measure_field(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
                   Result& result);

}  // namespace cutcp::bench
