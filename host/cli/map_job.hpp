// One map from input to files: the work of `cutcp map` and of Parboil's call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/lattice_options.hpp"
#include "cli/solver_options.hpp"
#include "cutcp/map_file.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::cli {

/// The least and the greatest of the values seen.
struct ValueRange {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(const Slab& slab);
};

/// What a job did. Only the leader's has the range and the verification.
struct MapOutcome {
  Frame frame;
  Lattice lattice;
  SolverChoice solver;
  ValueRange range;  ///< in e/Å
  std::optional<Verification> verification;

  SolveTimes solve_times;
  double reading_seconds = 0;
  double start_seconds = 0;  ///< opening the devices and building the kernels
  double writing_seconds = 0;
};

/// The files are not written if --verify finds the map wrong.
MapOutcome run_map_job(const Invocation& invocation, const std::string& input,
                       const std::vector<std::string>& outputs, MapFileOptions file_options);

}  // namespace cutcp::cli
