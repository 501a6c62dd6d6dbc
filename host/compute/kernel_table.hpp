// All that the host knows about each kernel. To add one, write kernels/NAME.cl and add an entry.
#pragma once

#include "cutcp/solver.hpp"

namespace cutcp {

/// A compile-time parameter, and the values that tuning tries. The kernel sees its name in
/// capitals, and "work_group" as GROUP_SIZE. A "capacity" may be any multiple of 128 from the
/// work-group's size to its last value, and is lowered until local memory holds the kernel.
struct Tunable {
  std::string name;
  std::vector<int> values;
};

struct KernelEntry {
  std::string name;                  ///< its function is sum_NAME
  std::vector<std::string> sources;  ///< after those of every program; none without OpenCL
  std::vector<Tunable> tunables;
  KernelParameters defaults;
  /// The sizes that it can run in, the most promising first.
  std::vector<int> (*work_groups)(const Device& device) = nullptr;
  int items_per_region = 0;  ///< 0 for one work-group
  /// The local memory of a work-group, where a `real` takes that many bytes.
  std::size_t (*local_bytes)(const KernelParameters& parameters, std::size_t real) = nullptr;
  bool wide = false;  ///< whether it takes its roots 16 at a time
  bool vendor_instructions = true;
};

const KernelEntry& entry_of(Kernel kernel);

}  // namespace cutcp
