// Showing that every solve did its work, and is right at every point.
//
// A device gives the same bits each time, and scaling all charges by a power of two scales its map
// exactly. So each solve gets another scale than the last, starts on memory full of NaN, and must
// equal one map, the standard, which in turn is checked against the reference.
#pragma once

#include <cmath>
#include <mutex>

#include "bench/measure/row.hpp"
#include "bench/measure/sampling.hpp"
#include "solver/pipeline.hpp"
#include "support/random.hpp"

namespace cutcp::bench {

/// A point at which a map is not the standard.
struct Difference {
  std::int64_t index = 0;  ///< with x fastest
  double value = 0;        ///< unscaled
};

class Checker {
 public:
  Checker(const Workload& workload, std::uint64_t seed);

  const Workload& workload() const { return workload_; }
  std::uint64_t seed() const { return record_.seed; }
  const Map& standard() const { return standard_; }
  /// Counts a solve whose charges had this scale, and fills its map with NaN. The first map becomes
  /// the standard.
  void check(Map& map, double scale);
  /// Counts a solve that has been compared with the standard.
  void count(const std::optional<Difference>& difference);
  /// Checks the standard against the reference. If it is wrong, so is each solve that equalled it.
  bool verify_standard(Verifier& verifier) { return accept_standard(verifier.verify(standard_)); }
  bool accept_standard(const Verification& outcome);
  /// Sets the result's `verified` and `verification`. Once the standard is verified, another thread
  /// may call this.
  void record(Result& result) const;

 private:
  void adopt(const Map& map, double scale);
  void reject_standard(const Verification& outcome);
  void count_wrong(std::int64_t solves, const WrongSolve& first);

  const Workload& workload_;
  Map standard_;
  std::int64_t standard_solve_ = 0;  // the one that it came from; 0 while there is none
  std::int64_t agreeing_ = 0;
  bool verified_ = false;
  mutable std::mutex mutex_;
  VerificationRecord record_;
};

/// A workload's atoms, whose charges have another scale for each solve.
class ScaledAtoms {
 public:
  ScaledAtoms(const Atoms& given, std::uint64_t seed);

  const Atoms& atoms() const { return atoms_; }
  double scale() const { return std::ldexp(1.0, exponent_); }
  void rescale();

 private:
  const Atoms& given_;
  Atoms atoms_;
  Random random_;
  bool scales_;
  int exponent_ = 0;
};

/// Solves a checker's workload again and again. All that serves the check is outside the times.
class CheckedSolver {
 public:
  CheckedSolver(Pipeline& pipeline, Checker& checker);

  Sample solve() { return solve({}); }
  /// With one command at a time, and launches queued back to back.
  Sample solve_serially();
  /// Those of the last solve.
  opencl::CommandLog commands() const;
  ScaledAtoms& atoms() { return atoms_; }

 private:
  Sample solve(Instruments instruments);

  Pipeline& pipeline_;
  Checker& checker_;
  ScaledAtoms atoms_;
  Map map_;
  bool first_ = true;
};

}  // namespace cutcp::bench
