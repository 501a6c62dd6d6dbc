#include "bench/measure/row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/measure/call_rows.hpp"
#include "bench/measure/dump.hpp"
#include "bench/measure/limit.hpp"
#include "bench/measure/sampling.hpp"
#include "bench/measure/sustain.hpp"
#include "bench/records/statistics.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

void dump_build(MapDevice& device, Dump& dump) {
  const opencl::ProgramSource source = device.regions.program();
  for (const opencl::BuildRecord& build : device.compute.context().builds()) {
    if (build.source.name == source.name && build.source.options == source.options)
      dump.add_build(build);
  }
}

std::unique_ptr<Pipeline> build(const RowTask& row, const Settings& settings, Result& result) {
  Dump dump(row.dump_folder, load_sources(row.solver.kernel_folder), result.notes);
  SolverOptions solver = row.solver;
  if (row.cold_compile) solver.build_options += fmt::format(" -DCOLD_COMPILE={}", fresh_seed());
  const Stopwatch stopwatch;
  std::unique_ptr<Pipeline> pipeline;
  try {
    pipeline = std::make_unique<Pipeline>(std::vector{row.device}, solver);
    pipeline->build_for(settings);
  } catch (const opencl::BuildError& error) {
    dump.add_build(error.build);
    throw;
  }
  for (MapDevice& device : pipeline->devices()) {
    result.compile_seconds = stopwatch.seconds();
    result.kernel.vendor_instructions = device.compute.uses_vendor_instructions();
    result.kernel.parameters = device.regions.shape().parameters;
    if (!row.dump_folder.empty()) dump_build(device, dump);
  }
  return pipeline;
}

// The limit is there from the start, so that a probe that crashes is not tried for the next row.
void probe_limit(const RowTask& row, const Callbacks& callbacks, Result& result) {
  const LimitRecord so_far = result.limit.value_or(LimitRecord());
  result.limit = so_far;
  advance(callbacks, {"probing the limit of " + full_name(row.device)});
  try {
    result.limit = raise_limit(so_far, row.device, row.solver.precision);
  } catch (const SystemError& error) {
    result.notes.push_back(fmt::format("a probe of the limit failed: {}", error.what()));
  }
}

// A full-range reference has a term for every atom at every point, which would take hours. But the
// user's own code could be right only where it expects to be looked at.
Coverage coverage_of(const Workload& workload, const RowTask& row) {
  const bool own = !row.solver.kernel_folder.empty() || !row.solver.build_options.empty();
  const bool usual =
      row.schedule.coverage == Coverage::automatic && !workload.settings.is_full_range();
  return own || usual ? Coverage::all : row.schedule.coverage;
}

// A setting that does not apply is 0, so that it cannot set two equal runs apart.
SettingsRecord settings_record(const Workload& workload) {
  const Settings& settings = workload.settings;
  return {
      .cutoff = settings.is_full_range() ? 0 : settings.cutoff_radius(),
      .spacing = workload.is_field ? 0 : workload.lattice.spacing,
      .exclusion = settings.exclusion.value_or(0),
      .precision = precision_name(workload.precision),
      .potential = std::string(to_string(settings.potential)),
      .tolerance = settings.is_full_range() && settings.potential != Potential::poisson_boltzmann
                       ? settings.relative_tolerance()
                       : 0,
      .debye_length = settings.has_solvent() ? settings.debye_length : 0,
      .periodic = settings.cell.has_value(),
      .task = workload.is_field ? "field" : "map"};
}

void sample(Pipeline& pipeline, Checker& checker, const RowTask& row, const Callbacks& callbacks,
            Result& result) {
  CheckedSolver solver(pipeline, checker);
  Sampler sampler{[&] { return solver.solve(); }};
  if (row.device.type != DeviceType::cpu)
    sampler.solve_serially = [&] { return solver.solve_serially(); };
  take_samples(sampler, row.schedule, callbacks, result);
  if (pipeline.devices().empty()) result.clock = "host";
}

void measure(Pipeline& pipeline, const Workload& workload, const RowTask& row,
             SharedReference& reference, const Callbacks& callbacks, Result& result) {
  const std::string what = fmt::format("{} with {} on {}", workload.record.name, result.kernel.name,
                                       full_name(row.device));
  // A slow probe would flatter the kernel, so a busy moment must not catch the only one.
  if (row.probes_limit) probe_limit(row, callbacks, result);
  advance(callbacks, {"timing " + what});
  Checker checker(workload, result.verification.seed);
  sample(pipeline, checker, row, callbacks, result);
  if (!pipeline.devices().empty() && !pipeline.split().by_regions) {
    result.notes.push_back(what +
                           ": this input is faster to sum directly, so that kernel did not run");
  }
  advance(callbacks, {"verifying " + what});
  std::optional<Verifier> sampled;
  if (const Coverage coverage = coverage_of(workload, row); coverage != Coverage::all) {
    sampled.emplace(workload.atoms, workload.lattice, workload.settings, coverage, checker.seed());
  }
  const bool knows_answer = checker.verify_standard(sampled ? *sampled : reference.of(workload));
  checker.record(result);
  if (result.limit && result.limit->pairs_per_second() > 0) probe_limit(row, callbacks, result);
  if (row.schedule.sustain && knows_answer) {
    sustain(pipeline, checker, row, *row.schedule.sustain, callbacks, result);
  }
}

// Nothing if a few solves of the whole fit into the time. A small cube gives an estimate.
std::optional<Workload> affordable_part(Pipeline& pipeline, const Workload& workload,
                                        double seconds) {
  constexpr int trial_edge = 32;
  const Workload trial = part_of(workload, trial_edge);
  if (trial.record.pairs == 0) return std::nullopt;
  Map map = pipeline.make_map(trial.lattice);
  // The first solve may compile.
  for (int i = 0; i < 2; ++i) pipeline.solve_into(trial.atoms, map, trial.settings);
  const double trial_seconds = pipeline.times().kernel;
  const double scale =
      static_cast<double>(workload.record.pairs) / static_cast<double>(trial.record.pairs);
  if (least_samples * scale * trial_seconds <= seconds) return std::nullopt;
  constexpr double solves = 20;
  const auto regions =
      static_cast<int>(trial_edge * std::cbrt(seconds / solves / trial_seconds)) / REGION_EDGE;
  return part_of(workload, std::max(regions * REGION_EDGE, trial_edge));
}

// The part has all the atoms, so only its kernel's time grows with the lattice.
void scale_to_whole(const Workload& part, Result& result) {
  result.share_timed =
      static_cast<double>(part.record.pairs) / static_cast<double>(result.workload.pairs);
  const double rest = (1 / result.share_timed - 1) * median(result.kernel_samples);
  for (double& seconds : result.kernel_samples) seconds /= result.share_timed;
  for (double& seconds : result.solve_samples) seconds += rest;
}

}  // namespace

Verifier& SharedReference::of(const Workload& workload) {
  if (!verifier_ || workload_ != workload.record || settings_ != settings_record(workload)) {
    verifier_.emplace(workload.atoms, workload.lattice, workload.settings, Coverage::all);
    workload_ = workload.record;
    settings_ = settings_record(workload);
  }
  return *verifier_;
}

Result blank_result(const Workload& workload, const RowTask& row) {
  const Device& device = row.device;
  // A device's own kernel is built with vendor instructions. The build then shows if it has any.
  const bool is_own = row.solver.kernel == resolve(Kernel::automatic, device);
  return {.workload = workload.record,
          .settings = settings_record(workload),
          .device = {.name = device.name,
                     .type = std::string(to_string(device.type)),
                     .vendor = device.vendor,
                     .platform = device.platform,
                     .driver = device.driver,
                     .index = device.index,
                     .compute_units = device.compute_units,
                     .clock_mhz = device.clock_mhz,
                     .memory_bytes = device.memory_bytes,
                     .board_name = device.board_name,
                     .pci_address = device.pci_address,
                     .uuid = device.uuid,
                     .environment = device.environment,
                     .usable_cores = device.usable_cores},
          .kernel = {.name = std::string(to_string(row.solver.kernel)),
                     .vendor_instructions = is_own && !row.solver.portable,
                     .portable = row.solver.portable,
                     .parameters = row.solver.parameters,
                     .source_hash = source_hash(row.solver),
                     .build_options = row.solver.build_options,
                     .source_folder = distinct_names({row.solver.kernel_folder.string()}).front()},
          .verification = {.seed = row.schedule.seed.value_or(0)},
          .cold_compile = row.cold_compile,
          .smoke = row.schedule.smoke,
          .suite_test = workload.suite_test};
}

void run_row(const Workload& workload, const RowTask& row, SharedReference& reference,
             const Callbacks& callbacks, Result& result) {
  record_failure(result, [&] {
    if (workload.is_field) return measure_field(workload, row, callbacks, result);
    if (workload.settings.potential == Potential::poisson_boltzmann)
      return measure_pb(workload, row, callbacks, result);
    const std::string& name = result.kernel.name;
    advance(callbacks, {fmt::format("building {} for {}", name, full_name(row.device))});
    const std::unique_ptr<Pipeline> pipeline = build(row, workload.settings, result);
    const std::optional<Workload> part =
        row.takes_part_if_slow ? affordable_part(*pipeline, workload, row.schedule.time)
                               : std::nullopt;
    if (!part) return measure(*pipeline, workload, row, reference, callbacks, result);
    SharedReference of_part;
    measure(*pipeline, *part, row, of_part, callbacks, result);
    scale_to_whole(*part, result);
  });
}

void record_failure(Result& result, const std::function<void()>& work) {
  try {
    return work();
  } catch (const InputError& error) {
    result.error = error.what();
    result.refused = true;
  } catch (const SystemError& error) {
    result.error = error.what();
  } catch (const std::bad_alloc&) {
    result.error = "the host is out of memory";
  }
  result.verified = false;
}

std::uint64_t fresh_seed() {
  return std::random_device()() >> 1;
}

std::string source_hash(const SolverOptions& solver) {
  if (solver.kernel == Kernel::reference || solver.kernel == Kernel::automatic) return "";
  return cutcp::source_hash(load_sources(solver.kernel_folder), solver.kernel);
}

}  // namespace cutcp::bench
