// The least-squares fit of one set of positions onto another.
#pragma once

#include "cutcp/atoms.hpp"

namespace cutcp {

/// There must be a position.
Vec3 mean_of(std::span<const Vec3> positions);

/// The motion that brings `moving` nearest to `target`, which is as long. Where several do, as for
/// positions on a line, it is the one that turns least.
RigidMotion superposition(std::span<const Vec3> moving, std::span<const Vec3> target);

}  // namespace cutcp
