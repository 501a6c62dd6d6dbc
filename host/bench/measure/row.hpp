// One row of a benchmark: a workload on a device with a kernel, from the build to the result.
#pragma once

#include "cutcp/bench/benchmark.hpp"

namespace cutcp::bench {

struct Workload {
  Atoms atoms;
  Lattice lattice;
  Settings settings;
  WorkloadRecord record;
};

/// Throws InputError if there is nothing to sum, or if the host cannot hold the map.
Workload prepare_workload(const std::string& name, Atoms atoms, const LatticeOptions& lattice,
                          Settings settings, Precision precision);

/// 0 for a full-range potential, whose pairs are not summed one by one.
std::int64_t pairs_on(const Lattice& lattice, const Workload& workload);

struct RowTask {
  Device device;
  SolverOptions solver;  ///< its kernel is not `automatic`
  Schedule schedule;     ///< with a seed
  bool probes_limit = false;
  bool skips_if_slow = false;  ///< a skipped row has a note, and neither samples nor an error
  std::filesystem::path dump_folder;
  bool cold_compile = false;
};

/// The part of a row's result that is known before anything is built or run.
Result blank_result(const Workload& workload, const RowTask& row);

/// Fills in a blank result. At each report of progress, it holds all that was measured so far.
void run_row(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
             Result& result);

/// Does the work. If that fails, the cause becomes the result's error.
void record_failure(Result& result, const std::function<void()>& work);

/// Small enough for any reader of JSON.
std::uint64_t fresh_seed();

/// A fingerprint of the kernel's source text.
std::string source_hash(const SolverOptions& solver);

inline const char* precision_name(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

}  // namespace cutcp::bench
