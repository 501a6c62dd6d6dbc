// Finding a kernel's fastest parameters for a device, and keeping them for later runs.
#pragma once

#include "cutcp/bench/result.hpp"
#include "cutcp/job.hpp"

namespace cutcp::bench {

struct TuningJob {
  Input input;  ///< without a name, a box of water that suits the device
  LatticeOptions lattice;
  Settings settings{.potential = Potential::short_range};
  std::optional<Device> device;  ///< if absent, the default one
  SolverOptions solver;
  double time = 60;   ///< seconds
  bool store = true;  ///< in the user's cache folder; a failure to do so is only a warning
  std::function<void(const Result&)> tried;  ///< gets each candidate; may be empty
};

struct Tuning {
  Result best;                 ///< if no candidate has a score, the defaults' result
  bool complete = true;        ///< false if the time ran out
  std::filesystem::path file;  ///< where it was stored, if it was
};

/// Starts from the defaults, and varies one parameter at a time while that gains something.
CUTCP_API Tuning run_tuning(const TuningJob& job, const Callbacks& callbacks = {});

/// What run_tuning stored for this potential and tolerance. A file that is damaged, or does not fit
/// the device, gets a warning.
CUTCP_API TuningSource stored_tuning(WarningHandler warn,
                                     const Settings& settings = TuningJob{}.settings);

}  // namespace cutcp::bench
