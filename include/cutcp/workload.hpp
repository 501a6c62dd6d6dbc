// Built-in molecules, the same bits on every platform.
#pragma once

#include <string_view>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Makes "water:SIDE", a cube of liquid water SIDE Å long, or "droplets:SIDE", the same cube with
/// only scattered drops left. Atoms come as O, H, H with TIP3P charges, on a grid of 0.001 Å so
/// that a PQR file holds them exactly. SIDE is 4 to 1500.
CUTCP_API Frame make_workload(std::string_view name);

}  // namespace cutcp
