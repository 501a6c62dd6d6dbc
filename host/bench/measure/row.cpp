#include "bench/measure/row.hpp"

#include <fmt/core.h>

#include "bench/measure/limit.hpp"
#include "bench/measure/sampling.hpp"
#include "model/pairs.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/figures.hpp"
#include "support/output_file.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

// The part of a result that is known before anything is built or run.
Result blank_result(const Workload& workload, const Row& row) {
  const Device& device = row.device;
  return {.workload = workload.record,
          .settings = {.cutoff = workload.settings.cutoff,
                       .spacing = workload.lattice.spacing,
                       .exclusion = workload.settings.exclusion,
                       .precision = precision_name(row.solver.precision)},
          .device = {.name = device.name,
                     .type = std::string(to_string(device.type)),
                     .vendor = device.vendor,
                     .platform = device.platform,
                     .driver = device.driver,
                     .index = device.index,
                     .compute_units = device.compute_units,
                     .clock_mhz = device.clock_mhz,
                     .memory_bytes = device.memory_bytes},
          .kernel = {.name = std::string(to_string(row.solver.kernel)),
                     .portable = row.solver.portable,
                     .parameters = row.solver.parameters,
                     .source_hash = source_hash(row.solver),
                     .build_options = row.solver.build_options,
                     .source_folder = row.solver.kernel_folder.string()}};
}

// The files of kernels/, so that the folder can serve as a `kernel_folder`, and the sum's build.
void dump(Engine& engine, const std::filesystem::path& folder) {
  SourceFiles files = engine.files();
  const opencl::ProgramSource source = engine.sum_program();
  for (const opencl::BuildRecord& build : engine.context().builds()) {
    if (build.source.name != source.name || build.source.options != source.options) continue;
    files["program.cl"] = source.text;
    files["options.txt"] = source.options + '\n';
    files["build.log"] = build.log;
    files["program.bin"] = std::string(build.binary.begin(), build.binary.end());
  }
  std::error_code ignored;  // Writing will name the cause.
  std::filesystem::create_directories(folder, ignored);
  for (const auto& [name, content] : files) write_file(folder / name, content);
}

void probe_limit(const Row& row, const Callbacks& callbacks, Result& result) {
  advance(callbacks, {"probing the limit of " + row.device.name});
  try {
    result.limit =
        raise_limit(result.limit.value_or(LimitRecord()), row.device, row.solver.precision);
  } catch (const SystemError& error) {
    result.notes.push_back(fmt::format("a probe of the limit failed: {}", error.what()));
  }
}

void build_and_measure(const Workload& workload, const Row& row, const Callbacks& callbacks,
                       Result& result) {
  const std::string& name = result.kernel.name;
  advance(callbacks, {fmt::format("building {} for {}", name, row.device.name)});
  const Stopwatch stopwatch;
  Pipeline pipeline({row.device}, row.solver);
  for (Engine& engine : pipeline.engines()) {
    result.compile_seconds = stopwatch.seconds();
    result.kernel.vendor_instructions = engine.uses_vendor_instructions();
    result.kernel.parameters = engine.shape().parameters;
    result.kernel.dump_folder = row.dump_folder.string();
    if (!row.dump_folder.empty()) dump(engine, row.dump_folder);
  }
  const double predicted = row.skips_if_slow ? predict_seconds(pipeline, workload) : 0;
  if (predicted * least_samples > row.schedule.time) {
    result.notes.push_back(fmt::format("{0} was skipped: about {1} a solve; `kernel` {0} runs it",
                                       name, format_seconds(predicted)));
    return;
  }
  // A slow probe would flatter the kernel, so a busy moment must not catch the only one.
  if (row.probes_limit) probe_limit(row, callbacks, result);
  advance(callbacks,
          {fmt::format("timing {} with {} on {}", workload.record.name, name, row.device.name)});
  measure(pipeline, workload, row.schedule, callbacks, result);
  if (result.limit) probe_limit(row, callbacks, result);
}

}  // namespace

Workload prepare_workload(const std::string& name, Atoms atoms, const LatticeOptions& lattice,
                          const Settings& settings, Precision precision) {
  const Lattice points = lattice.around(extent_of(atoms));
  require_host_memory(static_cast<double>(points.points() * value_size(precision)), "the map");
  WorkloadRecord record{
      .name = std::filesystem::path(name).filename().string(),  // A folder may name the user.
      .hash =
          fingerprint({reinterpret_cast<const char*>(atoms.data()), atoms.size() * sizeof(Atom)}),
      .atoms = std::ssize(atoms),
      .counts = points.counts,
      .origin = points.origin,
      .pairs = count_pairs(atoms, points, settings.cutoff)};
  if (record.pairs == 0) {
    throw InputError(name + ": no charged atom reaches the lattice, so there is nothing to time");
  }
  return {std::move(atoms), points, settings, std::move(record)};
}

Result run_row(const Workload& workload, const Row& row, const Callbacks& callbacks) {
  Result result = blank_result(workload, row);
  try {
    build_and_measure(workload, row, callbacks, result);
  } catch (const InputError& error) {
    result.error = error.what();
    result.refused = true;
  } catch (const SystemError& error) {
    result.error = error.what();
  }
  return result;
}

std::string source_hash(const SolverOptions& solver) {
  if (solver.kernel == Kernel::reference) return "";
  return fingerprint(
      program_text(load_sources(solver.kernel_folder), std::string(to_string(solver.kernel))));
}

}  // namespace cutcp::bench
