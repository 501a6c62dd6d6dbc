#include "bench/measure/row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/measure/dump.hpp"
#include "bench/measure/limit.hpp"
#include "bench/measure/sampling.hpp"
#include "bench/measure/sustain.hpp"
#include "model/pairs.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/figures.hpp"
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

// The user's own code could be right only where it expects to be looked at.
Coverage coverage_of(const RowTask& row) {
  const bool own = !row.solver.kernel_folder.empty() || !row.solver.build_options.empty();
  return own ? Coverage::all : row.schedule.coverage;
}

// A setting that does not apply is 0, so that it cannot set two equal runs apart.
SettingsRecord settings_record(const Workload& workload, Precision precision) {
  const Settings& settings = workload.settings;
  return {.cutoff = settings.is_full_range() ? 0 : settings.cutoff_radius(),
          .spacing = workload.lattice.spacing,
          .exclusion = settings.exclusion.value_or(0),
          .precision = precision_name(precision),
          .potential = std::string(to_string(settings.potential)),
          .tolerance = settings.is_full_range() ? settings.tolerance : 0,
          .debye_length = settings.potential == Potential::screened ? settings.debye_length : 0,
          .periodic = settings.cell.has_value()};
}

void measure(Pipeline& pipeline, const Workload& workload, const RowTask& row,
             const Callbacks& callbacks, Result& result) {
  const std::string what = fmt::format("{} with {} on {}", workload.record.name, result.kernel.name,
                                       full_name(row.device));
  // A slow probe would flatter the kernel, so a busy moment must not catch the only one.
  if (row.probes_limit) probe_limit(row, callbacks, result);
  advance(callbacks, {"timing " + what});
  Checker checker(workload, row.solver.precision, coverage_of(row), result.verification.seed);
  take_samples(pipeline, checker, row.schedule, callbacks, result);
  if (!pipeline.devices().empty() && !pipeline.split().by_regions) {
    result.notes.push_back(what +
                           ": this input is faster to sum directly, so that kernel did not run");
  }
  advance(callbacks, {"verifying " + what});
  const bool knows_answer = checker.verify_standard();
  checker.record(result);
  if (result.limit && result.limit->pairs_per_second() > 0) probe_limit(row, callbacks, result);
  if (row.schedule.sustain && knows_answer) {
    sustain(pipeline, checker, row, *row.schedule.sustain, callbacks, result);
  }
}

}  // namespace

Workload prepare_workload(const std::string& name, Atoms atoms, const LatticeOptions& lattice,
                          Settings settings, Precision precision) {
  settings = with_parboil_defaults(settings);
  if (settings.smear != 0) throw InputError("a benchmark cannot have a `smear`");
  const Lattice points = with_parboil_defaults(lattice).around(atoms, settings.cell);
  require_host_memory(2 * static_cast<double>(points.points() * value_size(precision)),
                      "the map, with the copy that it is checked against,");
  std::string bytes(reinterpret_cast<const char*>(atoms.data()), atoms.size() * sizeof(Atom));
  if (settings.cell) bytes.append(reinterpret_cast<const char*>(&*settings.cell), sizeof(Cell));
  Workload workload{std::move(atoms), points, settings};
  workload.record = {
      .name = std::filesystem::path(name).filename().string(),  // A folder may name the user.
      .hash = fingerprint(bytes),
      .atoms = std::ssize(workload.atoms),
      .counts = points.counts,
      .origin = points.origin,
      .pairs = pairs_on(points, workload)};
  const auto is_charged = [](const Atom& atom) { return atom.charge != 0; };
  if (settings.is_full_range() ? std::ranges::none_of(workload.atoms, is_charged)
                               : workload.record.pairs == 0) {
    throw InputError(name + ": no charged atom reaches the lattice, so there is nothing to time");
  }
  return workload;
}

std::int64_t pairs_on(const Lattice& lattice, const Workload& workload) {
  const auto& [atoms, whole, settings, record] = workload;
  if (settings.is_full_range()) return 0;
  if (!settings.cell) return count_pairs(atoms, lattice, settings.cutoff_radius());
  return count_pairs(periodic_images(atoms, *settings.cell, lattice, settings), lattice,
                     settings.cutoff_radius());
}

Result blank_result(const Workload& workload, const RowTask& row) {
  const Device& device = row.device;
  // A device's own kernel is built with vendor instructions. The build then shows if it has any.
  const bool is_own = row.solver.kernel == resolve(Kernel::automatic, device);
  return {.workload = workload.record,
          .settings = settings_record(workload, row.solver.precision),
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
                     .environment = device.environment},
          .kernel = {.name = std::string(to_string(row.solver.kernel)),
                     .vendor_instructions = is_own && !row.solver.portable,
                     .portable = row.solver.portable,
                     .parameters = row.solver.parameters,
                     .source_hash = source_hash(row.solver),
                     .build_options = row.solver.build_options,
                     .source_folder = distinct_names({row.solver.kernel_folder.string()}).front()},
          .verification = {.seed = row.schedule.seed.value_or(0)},
          .cold_compile = row.cold_compile};
}

void run_row(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
             Result& result) {
  record_failure(result, [&] {
    const std::string& name = result.kernel.name;
    advance(callbacks, {fmt::format("building {} for {}", name, full_name(row.device))});
    const std::unique_ptr<Pipeline> pipeline = build(row, workload.settings, result);
    const double predicted = row.skips_if_slow ? predict_seconds(*pipeline, workload) : 0;
    result.classic_estimate_seconds = predicted;
    if (predicted * least_samples <= row.schedule.time) {
      return measure(*pipeline, workload, row, callbacks, result);
    }
    result.notes.push_back(fmt::format("{0} was skipped: about {1} per solve; `kernel` {0} runs it",
                                       name, format_seconds(predicted)));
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
  return fingerprint(
      program_text(load_sources(solver.kernel_folder), std::string(to_string(solver.kernel))));
}

}  // namespace cutcp::bench
