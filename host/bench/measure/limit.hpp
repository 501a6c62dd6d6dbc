// A device's peak rates, from the probes of kernels/peaks.cl.
#pragma once

#include "bench/records/result.hpp"
#include "cutcp/device.hpp"
#include "cutcp/map.hpp"

namespace cutcp::bench {

/// Always with the built-in source and with vendor instructions, so all kernels share one limit.
LimitRecord measure_limit(const Device& device, Precision precision);

}  // namespace cutcp::bench
