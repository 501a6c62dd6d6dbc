// Which rows a benchmark runs, and the report that they make.
#include "cutcp/bench/benchmark.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "bench/measure/runner.hpp"
#include "compute/kernel_shape.hpp"
#include "compute/sources.hpp"
#include "cutcp/version.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

// The reference kernel's device.
Device host_as_device() {
  return {.index = -1,
          .name = processor_name() + ", without OpenCL",
          .type = DeviceType::cpu,
          .compute_units = host_threads()};
}

// Each rank has a folder of its own inside the user's.
std::filesystem::path make_dump_folder(std::filesystem::path folder, const Cluster& cluster) {
  if (folder.empty()) return folder;
  if (cluster.size > 1) folder /= fmt::format("rank{}", cluster.rank);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) return folder;
  throw InputError(fmt::format("cannot create '{}': {}", folder.string(), error.message()));
}

// A result without a score gets no figure that could be taken for one.
void settle_score(Result& result, const std::optional<LimitRecord>& limit) {
  const bool limited = result.has_score() && limit && limit->pairs_per_second() > 0;
  result.limit = limited ? limit : std::nullopt;
  if (result.share_of_limit() > 1) {
    result.notes.emplace_back(
        "faster than the limit: the probes read too low here, or the kernel needs fewer roots");
  }
  if (result.has_score() || !result.sustained || !result.energy) return;
  result.sustained->pairs_per_second.reset();
  result.energy->joules_per_solve.reset();
  result.energy->pairs_per_joule.reset();
}

class Benchmark {
 public:
  Benchmark(const BenchmarkJob& job, const Callbacks& callbacks, const Cluster& cluster,
            std::vector<Result>& results)
      : job_(job),
        runner_(job, callbacks),
        schedule_(job.schedule),
        dump_folder_(make_dump_folder(job.dump_folder, cluster)),
        results_(results) {
    schedule_.seed = job.schedule.seed.value_or(fresh_seed());
    if (job.kernels == std::vector{Kernel::reference}) return;
    const auto select = [&] { devices_ = runner_.select(job.devices.selection, cluster); };
    // A rank without a device must not cost the others their results.
    if (cluster.size > 1) {
      record_failure(no_device_, select);
    } else {
      select();
    }
  }

  void run(const Workload& workload) {
    if (!workload.suite_test.empty()) return add_suite_rows(workload);
    if (!no_device_.error.empty()) add_missing_device(workload);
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
  void add_missing_device(const Workload& workload) {
    Result& result = results_.emplace_back(blank_result(
        workload, {.device = {.index = -1, .name = "no device"}, .solver = job_.devices.solver}));
    result.error = no_device_.error;
    result.refused = no_device_.refused;
  }

  void add_suite_rows(const Workload& workload) {
    for (const Device& device : devices_) {
      if (workload.precision == Precision::float64 && !device.has_float64) continue;
      add_row(workload, device, resolve(Kernel::automatic, device), job_.devices.solver.portable);
    }
  }

  void add_default_rows(const Workload& workload, const Device& device) {
    const Kernel best = resolve(Kernel::automatic, device);
    add_row(workload, device, best, job_.devices.solver.portable);
    if (schedule_.sustain) return;
    if (results_.back().kernel.vendor_instructions) add_row(workload, device, best, true);
    add_row(workload, device, Kernel::classic, false);
  }

  void add_row(const Workload& workload, const Device& device, Kernel kernel, bool portable) {
    const bool on_device = kernel != Kernel::reference;
    std::optional<LimitRecord>& limit = limits_[{device.index, workload.precision}];
    RowTask row{.device = device,
                .solver = job_.devices.solver,
                .schedule = schedule_,
                .probes_limit = job_.with_limit && on_device && !limit && workload.record.pairs > 0,
                .takes_part_if_slow = job_.kernels.empty() && kernel == Kernel::classic,
                .cold_compile = job_.cold_compile};
    row.solver.kernel = kernel;
    row.solver.portable = portable;
    row.solver.precision = workload.precision;
    const bool in_suite = !workload.suite_test.empty();
    if (in_suite) row.schedule.sustain.reset();
    if (on_device && !in_suite && !dump_folder_.empty()) {
      row.dump_folder = dump_folder_ / fmt::format("device{}-{}{}", device.index, to_string(kernel),
                                                   portable ? "-portable" : "");
    }
    const bool tuned = on_device && workload.settings.potential == job_.settings.potential &&
                       !workload.is_field &&
                       apply_tuning(job_.devices.tuning, {&device, 1}, row.solver);

    Result result = blank_result(workload, row);
    result.kernel.tuned = tuned;
    if (!row.dump_folder.empty()) {
      result.kernel.dump_folder = (distinct_names({job_.dump_folder.string()}).front() /
                                   row.dump_folder.lexically_relative(job_.dump_folder))
                                      .string();
    }
    try {
      runner_.run(workload, row, result);
    } catch (const Cancelled&) {
      result.notes.emplace_back("the run was interrupted");
      if (result.verification.solves_checked > 0) keep(std::move(result), limit);
      throw;
    }
    keep(std::move(result), limit);
  }

  void keep(Result result, std::optional<LimitRecord>& limit) {
    if (!limit) limit = result.limit;
    settle_score(result, limit);
    results_.push_back(std::move(result));
  }

  const BenchmarkJob& job_;
  Runner runner_;
  Schedule schedule_;
  std::vector<Device> devices_;
  Result no_device_;  // its error says why there is none
  std::filesystem::path dump_folder_;
  std::map<std::pair<int, Precision>, std::optional<LimitRecord>> limits_;  // by device index
  std::vector<Result>& results_;
};

void validate(const BenchmarkJob& job) {
  job.settings.validate();
  require_range("`warmup`", job.schedule.warmup.value_or(0), 0, 0x1p31);
  require_range("`repeats`", job.schedule.repeats.value_or(1), 1, 0x1p31);
  require_range("`time`", job.schedule.time, 0.001, 1e6);
  require_range("`sustain`", job.schedule.sustain.value_or(1), 0.1, 1e8);
  require_range("`timeout`", job.timeout.value_or(1), 0.001, 1e8);
  if (job.timeout && job.server_command.empty())
    throw InputError("`timeout` needs a `server_command`");
  if (job.suite &&
      (job.settings.is_full_range() || job.devices.solver.precision != Precision::float32)) {
    throw InputError("`suite` sets the `potential` and the `precision` of each test itself");
  }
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

// Screening needs to know which machine and device each result is from. Files may not.
void finish(const BenchmarkJob& job, const Callbacks& callbacks, const Cluster& cluster,
            Report& report) {
  for (Result& result : report.results) {
    result.host_name = host_name();
    if (cluster.size > 1) result.rank = cluster.rank;
  }
  gather(cluster, report);
  mark_slow_devices(report);
  for (const std::string& sentence : shared_devices(report)) warn(callbacks, sentence);
  if (job.with_host_name) return;
  for (Result& result : report.results) {
    result.host_name.clear();
    result.device.uuid.clear();
  }
}

}  // namespace

Report run_benchmark(const BenchmarkJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  validate(job);
  const Callbacks in_turn = one_at_a_time(callbacks);
  const HostRecord host{system_name(), processor_name(), host_threads(), CUTCP_COMPILER};
  Report report{.version = std::string(version()),
                .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                .label = job.label,
                .host = host};
  Benchmark benchmark(job, in_turn, cluster, report.results);
  // All inputs are read first: a mistyped last one must not cost the results of the others.
  std::vector<Workload> workloads;
  for (const Input& input : job.inputs) {
    advance(in_turn, {"preparing " + input.name});
    Frame frame = load_on_cluster(input, in_turn, cluster);
    const Settings settings = settings_for(frame, job.settings, job.periodic);
    workloads.push_back(prepare_workload(input.name, std::move(frame.atoms), job.lattice, settings,
                                         job.devices.solver.precision));
    if (job.suite)
      std::ranges::move(suite_of(workloads.back(), frame.cell), std::back_inserter(workloads));
  }
  try {
    for (const Workload& workload : workloads) benchmark.run(workload);
  } catch (const Cancelled&) {
    finish(job, in_turn, cluster, report);
    throw Interrupted(std::move(report));
  }
  finish(job, in_turn, cluster, report);
  return report;
}

}  // namespace cutcp::bench
