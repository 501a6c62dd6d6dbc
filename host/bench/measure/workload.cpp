#include "bench/measure/workload.hpp"

#include <algorithm>

#include "bench/records/statistics.hpp"
#include "model/pairs.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

// 0 for a full-range potential, whose pairs are not summed one by one.
std::int64_t pairs_of(const Workload& workload) {
  const Settings& settings = workload.settings;
  const Lattice& lattice = workload.lattice;
  if (settings.is_full_range()) return 0;
  if (!settings.cell) return count_pairs(workload.atoms, lattice, settings.cutoff_radius());
  return count_pairs(periodic_images(workload.atoms, *settings.cell, lattice, settings), lattice,
                     settings.cutoff_radius());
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
  Workload workload{std::move(atoms), points, settings, {}, precision};
  workload.record = {
      .name = std::filesystem::path(name).filename().string(),  // A folder may name the user.
      .hash = fingerprint(bytes),
      .atoms = std::ssize(workload.atoms),
      .counts = points.counts,
      .origin = points.origin,
      .pairs = pairs_of(workload)};
  const auto is_charged = [](const Atom& atom) { return atom.charge != 0; };
  if (settings.is_full_range() ? std::ranges::none_of(workload.atoms, is_charged)
                               : workload.record.pairs == 0) {
    throw InputError(name + ": no charged atom reaches the lattice, so there is nothing to time");
  }
  return workload;
}

namespace {

// The ball of atoms around the median one stands for a protein.
Workload solute_of(const Workload& workload) {
  constexpr std::size_t most_atoms = 3000;
  constexpr int edge = 161;
  Atoms atoms = workload.atoms;
  Vec3 middle{};
  for (int axis = 0; axis < 3; ++axis) {
    middle[axis] = median(collect(atoms, [axis](const Atom& atom) { return atom.position[axis]; }));
  }
  std::ranges::stable_sort(
      atoms, {}, [&](const Atom& atom) { return length(difference(atom.position, middle)); });
  atoms.resize(std::min(atoms.size(), most_atoms));
  // A small input gets a small lattice.
  const int count = atoms.size() < most_atoms ? edge / 4 + 1 : edge;
  const double half = default_spacing * (count - 1) / 2;
  const Lattice lattice{difference(middle, {half, half, half}), {count, count, count}};
  Workload solute = prepare_workload(workload.record.name, std::move(atoms), {.fixed = lattice}, {},
                                     Precision::float32);
  solute.settings = {.potential = Potential::poisson_boltzmann, .solvation = {.linear = true}};
  solute.suite_test = "PB map";
  return solute;
}

}  // namespace

std::vector<Workload> suite_of(const Workload& workload, const std::optional<Cell>& cell) {
  Workload in_float64 = workload;
  in_float64.precision = Precision::float64;
  in_float64.suite_test = "float64";
  Workload map = prepare_workload(workload.record.name, workload.atoms, {}, {.cell = cell},
                                  Precision::float32);
  map.suite_test = "PME map";
  Workload field = map;
  field.is_field = true;
  field.suite_test = "field";
  field.settings = map.settings.at_points();
  field.settings.exclusion.reset();
  field.record.counts = {static_cast<int>(field.atoms.size()), 1, 1};
  field.record.origin = {};
  return {in_float64, map, field, solute_of(workload)};
}

Workload part_of(const Workload& workload, int edge) {
  Workload part = workload;
  Lattice& lattice = part.lattice;
  for (int axis = 0; axis < 3; ++axis) {
    const auto middle = part.atoms.begin() + std::ssize(part.atoms) / 2;
    std::ranges::nth_element(part.atoms, middle, {},
                             [&](const Atom& atom) { return atom.position[axis]; });
    const int count = std::min(lattice.counts[axis], edge);
    const double first =
        (middle->position[axis] - lattice.origin[axis]) / lattice.spacing - count / 2.0;
    lattice.origin[axis] +=
        lattice.spacing * std::round(std::clamp<double>(first, 0, lattice.counts[axis] - count));
    lattice.counts[axis] = count;
  }
  part.atoms = workload.atoms;
  part.record.pairs = pairs_of(part);
  return part;
}

}  // namespace cutcp::bench
