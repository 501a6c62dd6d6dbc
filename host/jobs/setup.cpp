#include "jobs/setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "jobs/messages.hpp"
#include "opencl/selection.hpp"
#include "support/callbacks.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

bool wants_all(const std::string& selection) {
  return lower_case(selection) == "all";
}

// The devices that a node's ranks take in turn.
std::vector<Device> pool_for_ranks(const std::string& selection) {
  if (selection.empty() || wants_all(selection)) return opencl::cooperating(devices());
  std::vector<Device> pool = find_devices(selection);
  const Device named = pool.front();
  if (pool.size() > 1 || selection == std::to_string(named.index)) return pool;
  pool = devices();
  std::erase_if(pool, [&](const Device& device) {
    return device.name != named.name || device.platform_index != named.platform_index;
  });
  return pool;
}

}  // namespace

Frame load_on_cluster(Input input, const Callbacks& callbacks, const Cluster& cluster) {
  input.pqr.warn = callbacks.warn;
  Frame frame = cluster.leads() ? load_input(input) : Frame{};
  std::vector<Cell> cells;
  if (frame.cell) cells.push_back(*frame.cell);
  broadcast(cluster, frame.atoms);
  broadcast(cluster, cells);
  if (!cells.empty()) frame.cell = cells.front();
  return frame;
}

Settings settings_for(const Frame& frame, Settings settings, bool periodic) {
  if (!periodic) return settings;
  if (!frame.cell && frame.why_no_cell == NoCell::crystal) {
    throw InputError(
        "a periodic sum needs all atoms of the cell, but the space group is not P 1, so their "
        "symmetry copies are missing; if the file has them all, write P 1 in its CRYST1 line");
  }
  if (!frame.cell) {
    throw InputError(
        "a periodic sum needs a cell, and there is none, or it is all zero or damaged; a PQR file "
        "gives one in a CRYST1 line");
  }
  settings.cell = frame.cell;
  return settings;
}

std::string source_of(const std::vector<std::string>& inputs) {
  const std::vector<std::string> names = distinct_names(inputs);
  if (names.size() == 1) return names.front();
  return names.front() + (names.size() > 2 ? " ... " : " ") + names.back();
}

void validate_ranges(std::string_view setting, std::span<const AtomRange> ranges) {
  for (const auto& [first, last] : ranges) {
    if (first >= 1 && last >= first) continue;
    throw InputError(
        fmt::format("{} counts atoms upwards from 1, so {}-{} names none", setting, first, last));
  }
}

Lattice LatticeOptions::around(std::span<const Atom> atoms, const std::optional<Cell>& cell,
                               bool centered) const {
  validate();
  if (fixed) return *fixed;
  if (!cell) return Lattice::around(atoms, spacing, padding.value_or(default_padding));
  Extent box = cell->extent();
  for (int axis = 0; centered && axis < 3; ++axis) {
    box.high[axis] = (box.high[axis] - box.low[axis]) / 2;
    box.low[axis] = -box.high[axis];
  }
  constexpr double around_cell = 0.5;
  return Lattice::around(box, spacing, padding.value_or(around_cell));
}

void LatticeOptions::validate() const {
  (fixed ? *fixed : Lattice::around(Extent{}, spacing, padding.value_or(0))).validate();
}

std::vector<Device> select_devices(const std::string& selection, const Cluster& cluster) {
  if (cluster.size > 1) {
    const std::vector<Device> pool = pool_for_ranks(selection);
    return {pool[cluster.rank_on_node % pool.size()]};
  }
  return selection.empty() ? std::vector{default_device()} : find_devices(selection);
}

bool apply_tuning(const TuningSource& tuning, std::span<const Device> devices,
                  SolverOptions& solver) {
  if (!tuning || solver.work_group != 0 || !solver.parameters.empty()) return false;
  std::optional<KernelParameters> shared;
  for (const Device& device : devices) {
    const std::optional<KernelParameters> own = tuning(device, solver);
    if (!own || (shared && *shared != *own)) return false;
    shared = own;
  }
  if (shared) solver.parameters = *shared;
  return shared.has_value();
}

DeviceChoice choose_and_warn(const DeviceOptions& options, const Callbacks& callbacks,
                             const Cluster& cluster) {
  DeviceChoice choice{.solver = options.solver};
  if (options.solver.kernel == Kernel::reference) return choice;
  choice.devices = select_devices(options.selection, cluster);
  if (wants_all(options.selection)) choice.devices = opencl::cooperating(choice.devices);
  choice.tuned = apply_tuning(options.tuning, choice.devices, choice.solver);
  for (const std::string& message : broken_platforms()) warn(callbacks, message);
  return choice;
}

}  // namespace cutcp
