// Timing and verifying devices. docs/benchmarking.md describes the method.
#pragma once

#include "cutcp/bench/result.hpp"
#include "cutcp/job.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::bench {

/// A benchmark and Parboil's call keep Parboil's values for what is left absent, whatever the
/// potential: an exclusion of 1 Å, no dielectric, and a padding of 0.5 Å.
inline Settings with_parboil_defaults(Settings settings) {
  settings.exclusion = settings.exclusion.value_or(1);
  settings.dielectric = settings.dielectric.value_or(1);
  return settings;
}
inline LatticeOptions with_parboil_defaults(LatticeOptions lattice) {
  lattice.padding = lattice.padding.value_or(0.5);
  return lattice;
}

/// The solves behind each result.
struct Schedule {
  std::optional<int> warmup;   ///< solves; if absent, enough to settle the device's clocks
  std::optional<int> repeats;  ///< if absent, until the median is stable or `time` is spent
  double time = 5;             ///< seconds
  /// `automatic` is every point for the short range. With a `kernel_folder` or `build_options`,
  /// every point is checked whatever this says.
  Coverage coverage = Coverage::automatic;
  std::optional<std::uint64_t> seed;  ///< of the check; if absent, a fresh one
  std::optional<double> sustain;      ///< seconds of constant load, after the samples
  bool smoke = false;                 ///< only a test of the driver, which gives no score
};

struct BenchmarkJob {
  std::vector<Input> inputs{{"water:100"}};
  LatticeOptions lattice;
  Settings settings{.potential = Potential::short_range};
  bool periodic = false;  ///< in each input's own cell
  DeviceOptions devices;  ///< each is timed alone; `kernels` takes the place of its kernel
  /// If empty: each device's best kernel, the same without vendor instructions, and `classic`.
  /// With `sustain`, only the first of those.
  std::vector<Kernel> kernels;
  Schedule schedule;
  bool with_limit = true;
  bool with_host_name = false;
  std::string label;
  std::filesystem::path dump_folder;  ///< if given, gets each kernel's sources and build
  /// The path and arguments of a program that calls serve_benchmark, with this same library. If it
  /// is given, the driver runs in that process, where a crash costs one result and not the caller.
  std::vector<std::string> server_command;
  /// The most seconds for one result, apart from a sustained load, in which it is the longest wait
  /// for a solve. It needs a `server_command`.
  std::optional<double> timeout;
  /// Gives each build an option of its own, so that no cache of the driver has it. A driver that
  /// also caches its later stages, as NVIDIA's may, needs its cache turned off as well.
  bool cold_compile = false;
  /// Adds each device's best kernel in float64, on a periodic `coulomb` map, on the field at all
  /// atoms, and on a Poisson-Boltzmann map.
  bool suite = false;
};

/// How a benchmark is cancelled once it has begun to measure.
class CUTCP_VISIBLE Interrupted : public Cancelled {
 public:
  explicit Interrupted(Report so_far) : report(std::move(so_far)) {}

  Report report;  ///< the results that were verified by then, and a sustained load's part
};

/// A result for each input, device and kernel. One that fails says why, and the others still run.
CUTCP_API Report run_benchmark(const BenchmarkJob& job, const Callbacks& callbacks = {},
                               const Cluster& cluster = {});

/// Works for the benchmark that started this process, and returns when that ends.
CUTCP_API void serve_benchmark();

}  // namespace cutcp::bench
