// Showing that every solve did its work, and is right at every point.
//
// A device gives the same bits each time, and scaling all charges by a power of two scales its map
// exactly. So each solve gets another scale than the last, starts on memory full of NaN, and must
// equal one map, the standard, which in turn is checked against the reference.
#pragma once

#include <mutex>

#include "bench/measure/row.hpp"
#include "solver/pipeline.hpp"
#include "support/random.hpp"

namespace cutcp::bench {

class Checker {
 public:
  Checker(const Workload& workload, Precision precision, Coverage coverage, std::uint64_t seed);

  const Workload& workload() const { return workload_; }
  std::uint64_t seed() const { return record_.seed; }
  /// Counts a solve whose charges had this scale, and fills its map with NaN. The first map becomes
  /// the standard. Once that is verified, several threads may call this.
  void check(Map& map, double scale);
  /// Checks the standard against the reference. If it is wrong, so is each solve that equalled it.
  bool verify_standard();
  /// Sets the result's `verified` and `verification`.
  void record(Result& result) const;

 private:
  void adopt(const Map& map, double scale);
  Verification verify(PlaneRange planes, Coverage coverage) const;
  void reject_standard(const Verification& outcome);
  void count_wrong(std::int64_t solves, const WrongSolve& first);

  const Workload& workload_;
  Coverage coverage_;
  Map standard_;
  std::int64_t standard_solve_ = 0;  // the one that it came from; 0 while there is none
  std::int64_t agreeing_ = 0;
  bool verified_ = false;
  mutable std::mutex mutex_;
  VerificationRecord record_;
};

struct Sample {
  double solve = 0;  ///< seconds
  SolveTimes parts;
};

/// Solves a checker's workload again and again. All that serves the check is outside the times.
class CheckedSolver {
 public:
  CheckedSolver(Pipeline& pipeline, Checker& checker);

  /// With `serial`, as Instruments::serial.
  Sample solve(bool serial = false);
  /// Those of the last solve.
  std::vector<cl::Event> kernel_events() const;

 private:
  double scale_charges();

  Pipeline& pipeline_;
  Checker& checker_;
  Atoms atoms_;
  Map map_;
  Random random_;
  bool scales_;
  int exponent_ = 0;
  bool first_ = true;
};

}  // namespace cutcp::bench
