// Drivers have miscompiled right kernels. So before a solver first uses a built-in kernel, it
// solves one small case with it, and checks that against the reference.
#pragma once

#include "compute/compute_device.hpp"
#include "model/split.hpp"

namespace cutcp {

/// A case that takes all paths of the kernels that a split runs. Its atoms are so dense that they
/// need spill bins and several batches, and they exclude some points. Its lattice overhangs its
/// regions, and some of those are idle.
struct SelfTestCase {
  SelfTestCase(const Split& split, const Settings& of_the_solve);

  Atoms atoms;
  Lattice lattice;
  Settings settings;  ///< with open boundaries
  /// It takes a few megabytes at most, whatever `device_memory` says.
  static constexpr MemoryLimits room{std::uint64_t{1} << 26, std::uint64_t{1} << 26};
};

/// A case that takes all paths of a device's sorts: each stretch has several tiles, and there is a
/// cell if the split allows one. Its points are its first atoms.
struct SortTestCase {
  SortTestCase(const Split& split, const Settings& of_the_solve);

  Atoms atoms;
  std::vector<Vec3> points;
  Settings settings;
};

/// Throws SystemError, which says what to try.
[[noreturn]] void fail_self_test(const Device& device, Kernel kernel);

}  // namespace cutcp
