// A device's peak rates, from the probes of kernels/peaks.cl.
#pragma once

#include "cutcp/bench/result.hpp"
#include "cutcp/device.hpp"
#include "cutcp/map.hpp"

namespace cutcp::bench {

/// Raises each rate to what its probe reaches now. The probes always have the built-in source and
/// vendor instructions, so all kernels share one limit.
LimitRecord raise_limit(LimitRecord limit, const Device& device, Precision precision);

}  // namespace cutcp::bench
