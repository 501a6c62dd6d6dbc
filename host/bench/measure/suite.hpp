// Which kernels `cutcp bench` runs on which devices. One that fails does not stop the others.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/measure/measure.hpp"

namespace cutcp::bench {

/// Stores a build's files under a name, and returns where they went.
using BuildSink = std::function<std::string(const std::string& name, const SourceFiles& files)>;

struct Plan {
  std::vector<Device> devices;
  /// If empty: each device's best kernel, its portable twin if it has one, and `classic`.
  std::vector<Kernel> kernels;
  SolverOptions options;
  Schedule schedule;
  bool with_limit = true;

  /// These may be empty. The first returns whether it changed the options.
  std::function<bool(const Device&, SolverOptions&)> apply_tuning;
  std::function<void(const std::string& step)> announce;
  BuildSink dump;
};

class Suite {
 public:
  explicit Suite(Plan plan) : plan_(std::move(plan)) {}

  /// Appends a result for each device and kernel.
  void run(const Workload& workload, std::vector<Result>& results);

  /// Whether a result failed through the plan's options, rather than through its device.
  bool refused_options() const { return refused_options_; }

 private:
  enum class Need { required, if_time_allows };

  std::vector<Result> run_default_rows(const Workload& workload, const Device& device);
  /// A row that is skipped has a note and nothing else.
  Result run_row(const Workload& workload, const Device& device, Kernel kernel, bool portable,
                 Need need = Need::required);
  /// Raises the device's limit to what its probes reach now. If they fail, the result gets a note.
  void probe_limit(const Device& device, Result& result);
  void announce(const std::string& step) const;

  Plan plan_;
  std::map<int, LimitRecord> limits_;  // by device index
  bool refused_options_ = false;
};

}  // namespace cutcp::bench
