// Where a benchmark calls the driver: in this process, or in a child whose crash or hang costs only
// one row. One child serves row after row, so that the driver starts only once.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "bench/measure/row.hpp"
#include "support/process.hpp"

namespace cutcp::bench {

class Runner {
 public:
  Runner(const BenchmarkJob& job, const Callbacks& callbacks) : job_(job), callbacks_(callbacks) {}

  /// As select_devices. It warns of broken drivers.
  std::vector<Device> select(const std::string& selection, const Cluster& cluster);
  /// As run_row.
  void run(const Workload& workload, const RowTask& row, Result& result);

 private:
  /// Passes on what the child reports until it has answered, and returns the answer. Throws
  /// SystemError if it crashes or hangs.
  nlohmann::json ask(const nlohmann::json& request, Result& result);
  nlohmann::json follow(const nlohmann::json& request, Result& result);

  const BenchmarkJob& job_;
  const Callbacks& callbacks_;
  std::unique_ptr<ChildProcess> child_;
  SharedReference reference_;  // A child has its own.
};

}  // namespace cutcp::bench
