// Drivers have miscompiled right kernels. So before a solver first uses a built-in kernel, it
// solves one small case with it, and checks that against the reference.
#pragma once

#include <set>
#include <tuple>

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

/// Knows which programs a solver has tested.
class SelfTests {
 public:
  /// The user's own sources and build options are theirs to verify, and need no test.
  explicit SelfTests(const SolverOptions& options)
      : is_built_in_(options.kernel_folder.empty() && options.build_options.empty()) {}

  /// Calls `test`, unless it has passed for the same programs. `variant` is whatever else sets
  /// those apart.
  template <class Test>
  void run_once(const Split& split, const PotentialForm& form, bool variant, const Test& test) {
    const Key key{form.kernel_term,
                  split.has_near_part() ? split.grade.degree : 0,
                  split.by_regions,
                  split.is_mesh_alone,
                  split.radius == 0,
                  split.radius == HUGE_VAL,
                  variant};
    if (!is_built_in_ || passed_.contains(key)) return;
    test();
    passed_.insert(key);
  }

 private:
  using Key = std::tuple<std::string, int, bool, bool, bool, bool, bool>;

  bool is_built_in_;
  std::set<Key> passed_;
};

/// Throws SystemError, which says what to try.
[[noreturn]] void fail_self_test(const Device& device, Kernel kernel);

}  // namespace cutcp
