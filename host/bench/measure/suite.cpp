#include "bench/measure/suite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/measure/limit.hpp"
#include "bench/measure/provenance.hpp"
#include "cutcp/error.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// The files of kernels/, so that the folder can serve as `kernel`-dir, and the build of the sum.
SourceFiles build_files(Engine& engine) {
  SourceFiles files = engine.files();
  const opencl::ProgramSource source = engine.sum_program();
  for (const opencl::BuildRecord& build : engine.context().builds()) {
    if (build.source.name != source.name || build.source.options != source.options) continue;
    files["program.cl"] = source.text;
    files["options.txt"] = source.options + '\n';
    files["build.log"] = build.log;
    files["program.bin"] = std::string(build.binary.begin(), build.binary.end());
  }
  return files;
}

bool was_skipped(const Result& result) {
  return result.kernel_samples.empty() && result.error.empty();
}

}  // namespace

void Suite::run(const Workload& workload, std::vector<Result>& results) {
  for (const Device& device : plan_.devices) {
    if (plan_.kernels.empty()) {
      for (Result& result : run_default_rows(workload, device))
        results.push_back(std::move(result));
    }
    std::vector<Kernel> done{Kernel::reference};
    for (const Kernel named : plan_.kernels) {
      const Kernel kernel = resolve(named, device);
      if (std::ranges::count(done, kernel) > 0) continue;
      done.push_back(kernel);
      results.push_back(run_row(workload, device, kernel, plan_.options.portable));
    }
  }
  if (std::ranges::count(plan_.kernels, Kernel::reference) > 0) {
    results.push_back(run_row(workload, host_as_device(), Kernel::reference, false));
  }
}

std::vector<Result> Suite::run_default_rows(const Workload& workload, const Device& device) {
  const Kernel best = resolve(Kernel::automatic, device);
  std::vector<Result> rows{run_row(workload, device, best, plan_.options.portable)};
  if (rows[0].kernel.vendor_instructions) rows.push_back(run_row(workload, device, best, true));
  Result classic = run_row(workload, device, Kernel::classic, false, Need::if_time_allows);
  if (was_skipped(classic)) {
    rows.back().notes.push_back(classic.notes.front());
  } else {
    rows.push_back(std::move(classic));
  }
  return rows;
}

Result Suite::run_row(const Workload& workload, const Device& device, Kernel kernel, bool portable,
                      Need need) {
  SolverOptions options = plan_.options;
  options.kernel = kernel;
  options.portable = portable;
  const bool tuned = plan_.apply_tuning && plan_.apply_tuning(device, options);
  Result result = blank_result(workload, device, options);
  result.kernel.tuned = tuned;
  const std::string name = fmt::format("{}{}", to_string(kernel), portable ? "-portable" : "");
  try {
    announce(fmt::format("building {} for {}", name, device.name));
    const std::unique_ptr<Pipeline> pipeline = build(device, options, result);
    if (plan_.dump && kernel != Kernel::reference) {
      result.kernel.dump_folder = plan_.dump(fmt::format("device{}-{}", device.index, name),
                                             build_files(pipeline->engines().front()));
    }
    const double predicted = need == Need::required ? 0 : predict_seconds(*pipeline, workload);
    if (predicted * least_samples > plan_.schedule.seconds) {
      result.notes.push_back(fmt::format("{0} was skipped: about {1} a solve; `kernel` {0} runs it",
                                         name, format_seconds(predicted)));
      return result;
    }
    // A slow probe would flatter the kernel, so a busy moment must not catch the only one.
    const bool probing =
        plan_.with_limit && kernel != Kernel::reference && !limits_.contains(device.index);
    if (probing) probe_limit(device, result);
    announce(fmt::format("timing {} with {} on {}", workload.record.name, name, device.name));
    measure(*pipeline, workload, plan_.schedule, result);
    if (probing && limits_.contains(device.index)) probe_limit(device, result);
  } catch (const Error& error) {
    result.error = error.what();
    refused_options_ = refused_options_ || dynamic_cast<const InputError*>(&error) != nullptr;
  }
  if (result.has_score() && limits_.contains(device.index)) result.limit = limits_.at(device.index);
  return result;
}

void Suite::probe_limit(const Device& device, Result& result) {
  try {
    announce("probing the limit of " + device.name);
    const LimitRecord now = measure_limit(device, plan_.options.precision);
    LimitRecord& best = limits_[device.index];
    best = {std::max(best.rsqrt_per_second, now.rsqrt_per_second),
            std::max(best.fma_per_second, now.fma_per_second)};
  } catch (const SystemError& error) {
    result.notes.push_back(fmt::format("a probe of the limit failed: {}", error.what()));
  }
}

void Suite::announce(const std::string& step) const {
  if (plan_.announce) plan_.announce(step);
}

}  // namespace cutcp::bench
