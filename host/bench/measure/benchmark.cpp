// Which rows a benchmark runs, and the report that they make.
#include "cutcp/bench/benchmark.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

#include "bench/measure/row.hpp"
#include "cutcp/version.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "solver/kernel_shape.hpp"
#include "solver/sources.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/host.hpp"

namespace cutcp::bench {
namespace {

// The reference kernel's device.
Device host_as_device() {
  return {.index = -1,
          .name = processor_name() + ", without OpenCL",
          .type = DeviceType::cpu,
          .compute_units = host_threads()};
}

class Benchmark {
 public:
  Benchmark(const BenchmarkJob& job, const Callbacks& callbacks, const Cluster& cluster,
            std::vector<Result>& results)
      : job_(job), callbacks_(callbacks), dump_folder_(job.dump_folder), results_(results) {
    if (job.kernels != std::vector{Kernel::reference}) {
      devices_ = select_devices(job.devices.selection, cluster);
    }
    if (dump_folder_.empty()) return;
    if (cluster.size > 1) dump_folder_ /= fmt::format("rank{}", cluster.rank);
    std::error_code error;
    std::filesystem::create_directories(dump_folder_, error);
    if (!error) return;
    throw InputError(fmt::format("cannot create '{}': {}", dump_folder_.string(), error.message()));
  }

  void run(const Workload& workload) {
    for (const Device& device : devices_) {
      if (job_.kernels.empty()) add_default_rows(workload, device);
      std::set<Kernel> done{Kernel::reference};
      for (const Kernel named : job_.kernels) {
        const Kernel kernel = resolve(named, device);
        if (!done.insert(kernel).second) continue;
        add_row(workload, device, kernel, job_.devices.solver.portable);
      }
    }
    if (std::ranges::count(job_.kernels, Kernel::reference) > 0) {
      add_row(workload, host_as_device(), Kernel::reference, false);
    }
  }

 private:
  void add_default_rows(const Workload& workload, const Device& device) {
    const Kernel best = resolve(Kernel::automatic, device);
    add_row(workload, device, best, job_.devices.solver.portable);
    if (results_.back().kernel.vendor_instructions) add_row(workload, device, best, true);
    add_row(workload, device, Kernel::classic, false);
  }

  void add_row(const Workload& workload, const Device& device, Kernel kernel, bool portable) {
    const bool on_device = kernel != Kernel::reference;
    std::optional<LimitRecord>& limit = limits_[device.index];
    Row row{.device = device,
            .solver = job_.devices.solver,
            .schedule = job_.schedule,
            .probes_limit = job_.with_limit && on_device && !limit,
            .skips_if_slow = job_.kernels.empty() && kernel == Kernel::classic};
    row.solver.kernel = kernel;
    row.solver.portable = portable;
    if (!dump_folder_.empty()) {
      row.dump_folder = dump_folder_ / fmt::format("device{}-{}{}", device.index, to_string(kernel),
                                                   portable ? "-portable" : "");
    }
    const bool tuned = on_device && apply_tuning(job_.devices.tuning, {&device, 1}, row.solver);

    Result result = run_row(workload, row, callbacks_);
    result.kernel.tuned = tuned;
    if (row.probes_limit) limit = result.limit;
    result.limit = result.has_score() ? limit : std::nullopt;
    if (result.kernel_samples.empty() && result.error.empty()) {
      results_.back().notes.push_back(result.notes.front());
    } else {
      results_.push_back(std::move(result));
    }
  }

  const BenchmarkJob& job_;
  const Callbacks& callbacks_;
  std::vector<Device> devices_;
  std::filesystem::path dump_folder_;
  std::map<int, std::optional<LimitRecord>> limits_;  // by device index
  std::vector<Result>& results_;
};

void validate(const BenchmarkJob& job) {
  job.settings.validate();
  require_range("`warmup`", job.schedule.warmup.value_or(0), 0, 0x1p31);
  require_range("`repeats`", job.schedule.repeats.value_or(1), 1, 0x1p31);
  require_range("`time`", job.schedule.time, 0.001, 1e6);
  load_sources(job.devices.solver.kernel_folder);  // A bad folder is no device's failure.
}

// The other ranks' results reach the leader as result files.
void gather(const Cluster& cluster, Report& report) {
  if (!cluster.leads()) return send_all(cluster, 0, to_json(report));
  for (int rank = 1; rank < cluster.size; ++rank) {
    const Report theirs =
        parse_report(receive_all<std::string>(cluster, rank), fmt::format("rank {}", rank));
    report.results.insert(report.results.end(), theirs.results.begin(), theirs.results.end());
  }
}

}  // namespace

Report run_benchmark(const BenchmarkJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  validate(job);
  Report report{.version = std::string(version()),
                .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                .label = job.label,
                .host = {system_name(), processor_name(), host_threads(), CUTCP_COMPILER}};
  Benchmark benchmark(job, callbacks, cluster, report.results);
  // All inputs are read first: a mistyped last one must not cost the results of the others.
  std::vector<Workload> workloads;
  for (const Input& input : job.inputs) {
    advance(callbacks, {"preparing " + input.name});
    workloads.push_back(prepare_workload(input.name,
                                         load_on_cluster(input, callbacks, cluster).atoms,
                                         job.lattice, job.settings, job.devices.solver.precision));
  }
  for (const Workload& workload : workloads) benchmark.run(workload);
  for (Result& result : report.results) {
    if (job.with_host_name) result.host_name = host_name();
    if (cluster.size > 1) result.rank = cluster.rank;
  }
  gather(cluster, report);
  return report;
}

}  // namespace cutcp::bench
