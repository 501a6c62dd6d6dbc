// One row of a benchmark: a workload on a device with a kernel, from the build to the result.
#pragma once

#include "bench/measure/workload.hpp"

namespace cutcp::bench {

struct RowTask {
  Device device;
  SolverOptions solver;  ///< its kernel is not `automatic`
  Schedule schedule;     ///< with a seed
  bool probes_limit = false;
  bool takes_part_if_slow = false;  ///< of the lattice
  std::filesystem::path dump_folder;
  bool cold_compile = false;
};

/// The part of a row's result that is known before anything is built or run.
Result blank_result(const Workload& workload, const RowTask& row);

/// The reference of the last workload that was checked at every point, which its other rows share.
class SharedReference {
 public:
  Verifier& of(const Workload& workload);

 private:
  WorkloadRecord workload_;
  SettingsRecord settings_;
  std::optional<Verifier> verifier_;
};

/// Fills in a blank result. At each report of progress, it holds all that was measured so far.
void run_row(const Workload& workload, const RowTask& row, SharedReference& reference,
             const Callbacks& callbacks, Result& result);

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
