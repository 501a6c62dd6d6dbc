// Timing and verifying devices. docs/benchmarking.md describes the method.
#pragma once

#include "cutcp/bench/result.hpp"
#include "cutcp/job.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::bench {

/// The solves behind each result.
struct Schedule {
  std::optional<int> warmup;   ///< solves; if absent, enough to settle the device's clocks
  std::optional<int> repeats;  ///< if absent, until the median is stable or `time` is spent
  double time = 5;             ///< seconds
  Coverage coverage = Coverage::automatic;
};

struct BenchmarkJob {
  std::vector<Input> inputs{{"water:100"}};
  LatticeOptions lattice;
  Settings settings;
  DeviceOptions devices;  ///< each is timed alone; `kernels` takes the place of its kernel
  /// If empty: each device's best kernel, the same without vendor instructions, and `classic`.
  std::vector<Kernel> kernels;
  Schedule schedule;
  bool with_limit = true;
  bool with_host_name = false;
  std::string label;
  std::filesystem::path dump_folder;  ///< if given, gets each kernel's sources and build
};

/// A result for each input, device and kernel. One that fails says why, and the others still run.
CUTCP_API Report run_benchmark(const BenchmarkJob& job, const Callbacks& callbacks = {},
                               const Cluster& cluster = {});

}  // namespace cutcp::bench
