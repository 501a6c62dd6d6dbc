#include "direct/direct_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "layout.h"
#include "model/periodicity.hpp"
#include "support/checks.hpp"
#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

constexpr std::size_t values_per_atom = 8;
constexpr std::size_t charge_value = 3;  // after x, y and z

// At most this many atoms or images reach the targets.
double atoms_in_reach(const Charges& charges, double reach, const Extent& targets,
                      const std::optional<Cell>& cell) {
  const auto atoms = static_cast<double>(charges.count);
  if (!cell) return atoms;
  const Extent box = grown(targets, reach);
  const Vec3 edges = difference(box.high, box.low);
  return atoms * std::max(edges[0] * edges[1] * edges[2] / volume_of(*cell), 1.0);
}

// What is left of the factor's term for a point on the atom: sinh(screening r) / r.
PairTerm on_atom(double screening) {
  return {screening, -screening * screening * screening / 3};
}

CUTCP_WIDE_LOOPS std::uint32_t fullest_cell(std::span<const std::uint32_t> first_atom) {
  std::uint32_t fullest = 0;
  for (std::size_t n = 1; n < first_atom.size(); ++n)
    fullest = std::max(fullest, first_atom[n] - first_atom[n - 1]);
  return fullest;
}

}  // namespace

KeyGrid key_grid(const Vec3& low, const Vec3& edges, const std::array<int, 3>& counts) {
  return {{low[0], low[1], low[2]},
          {1 / edges[0], 1 / edges[1], 1 / edges[2]},
          {counts[0], counts[1], counts[2]}};
}

PairTerm DirectTerm::at(double r) const {
  if (r >= split.radius || split.is_mesh_alone) return {};
  if (near == nullptr) return form.term(r);
  const double radius = split.radius;
  const auto polynomial = [s = 1 - r * r / (radius * radius),
                           radius](const std::vector<double>& coefficients) {
    PairTerm term;
    for (std::size_t n = coefficients.size(); n-- > 0;) {
      term = {term.potential * s + coefficients[n], term.slope * s + term.potential};
    }
    return PairTerm{term.potential, term.slope * 2 / (radius * radius)};
  };
  PairTerm pole;
  if (form.screening == 0) {
    pole = form.term(r);
  } else if (r > on_atom_distance) {
    const PairTerm factor = polynomial(near->factor());
    pole = {factor.potential / r, (factor.potential / (r * r) + factor.slope) / r};
  } else {
    pole = on_atom(form.screening);
    pole.potential -= pole.slope * r * r / 2;
  }
  const PairTerm offset = polynomial(near->offset());
  return {pole.potential - offset.potential / radius, pole.slope - offset.slope / radius};
}

DirectPlan::DirectPlan(ComputeDevice& device)
    : precision_(device.precision()),
      in_vectors_(device.prefers_vectors()),
      packets_(device.host_pool()) {}

double DirectPlan::expected_bytes(const Charges& charges, const Split& split, const Extent& targets,
                                  const std::optional<Cell>& cell, Precision precision) {
  if (split.radius == 0) return 0;
  return atoms_in_reach(charges, split.radius, targets, cell) *
         static_cast<double>(values_per_atom * value_size(precision));
}

void DirectPlan::plan(const DirectTerm& term, const Charges& charges, bool has_groups,
                      const Extent& targets, const std::optional<Cell>& cell) {
  const double reach = reach_ = term.split.radius;
  charge_scale_ = term.form.charge_scale;
  cell_ = cell;
  origin_ = targets.low;
  in_cells_ = reach < HUGE_VAL;
  // A row of cells has few atoms, which would leave wide packets mostly empty.
  width_ = !in_vectors_ ? 1 : in_cells_ ? VECTOR_WIDTH / 2 : VECTOR_WIDTH;
  box_ = in_cells_ ? grown(targets, reach) : targets;
  const Extent sources = charges.box_or(origin_);
  for (int axis = 0; in_cells_ && !cell && axis < 3; ++axis) {
    box_.low[axis] = std::clamp(sources.low[axis], box_.low[axis], box_.high[axis]);
    box_.high[axis] = std::clamp(sources.high[axis], box_.low[axis], box_.high[axis]);
  }
  const double count = atoms_in_reach(charges, reach, targets, cell);
  if (cell) require_room_for_images(count);
  if (in_cells_) lay_out_cells(reach, count, term.near != nullptr);
  describe(term, has_groups);
}

void DirectPlan::sort(std::span<const Atom> atoms, std::span<const std::int32_t> groups) {
  with_real(precision_, [&]<class Real>(Real) {
    collect<Real>(atoms, groups);
    pack<Real>();
  });
}

KeyGrid DirectPlan::cells() const {
  return in_cells_ ? key_grid(box_.low, cell_edges_, cells_) : KeyGrid{.counts = {1, 1, 1}};
}

ImageSearch DirectPlan::image_search() const {
  const Extent box = in_cells_ ? box_ : grown({}, max_coordinate);
  // Without a cell, an atom is its own one image.
  const Extent fractions = cell_ ? Periodicity(*cell_).window(box).fractions : grown({}, 0.5);
  ImageSearch search{};
  std::ranges::copy(box.low, search.low);
  std::ranges::copy(box.high, search.high);
  std::ranges::copy(fractions.low, search.low_fractions);
  std::ranges::copy(fractions.high, search.high_fractions);
  for (int edge = 0; cell_ && edge < 3; ++edge) {
    std::ranges::copy(cell_->edges[edge], search.edges[edge]);
    std::ranges::copy(reciprocal_edges(*cell_)[edge], search.normals[edge]);
  }
  return search;
}

// Where atoms are sparse, the cells grow until they are not many more than the atoms. A few atoms
// are faster to sum than to search.
void DirectPlan::lay_out_cells(double reach, double atoms, bool is_near_part) {
  const Vec3 size = difference(box_.high, box_.low);
  const double most_cells = atoms < 64 ? 1 : 2 * atoms;
  // A row must hold enough atoms to fill a few packets, and a near part reaches few.
  for (double row = reach / (in_vectors_ && is_near_part ? 1.15 : 2);; row *= 1.25) {
    // A GPU waits for the host's sort, which finer cells would slow.
    cell_edges_ = {row / (in_vectors_ ? 8 : 2), row, row};
    Vec3 counts{};
    for (int axis = 0; axis < 3; ++axis)
      counts[axis] = std::floor(size[axis] / cell_edges_[axis]) + 1;
    if (counts[0] * counts[1] * counts[2] > most_cells) continue;
    for (int axis = 0; axis < 3; ++axis) cells_[axis] = static_cast<int>(counts[axis]);
    return;
  }
}

template <class Real>
void DirectPlan::collect(std::span<const Atom> atoms, std::span<const std::int32_t> groups) {
  // Calls visit(n, keep) for each charged atom, which may call keep(key, position).
  const auto sort = [&](std::size_t keys, const auto& visit) {
    std::get<Sort<Real>>(sorts_).collect(
        atoms.size(), keys, [&](std::size_t first, std::size_t end, auto add) {
          const Vec3 origin = origin_;
          const double charge_scale = charge_scale_;
          for (std::size_t n = first; n < end; ++n) {
            if (atoms[n].charge == 0) continue;
            // A point without a group has -1.
            const WordFor<Real> group = groups.empty() || groups[n] < 0 ? -2 : groups[n];
            const Real charge = rounded_charge<Real>(atoms[n].charge * charge_scale, n);
            visit(n, [&](std::uint32_t key, const Vec3& position) {
              const auto [x, lost_x] = in_two_parts<Real>(position[0] - origin[0]);
              const auto [y, lost_y] = in_two_parts<Real>(position[1] - origin[1]);
              const auto [z, lost_z] = in_two_parts<Real>(position[2] - origin[2]);
              add(key, {x, y, z, charge, lost_x, lost_y, lost_z, std::bit_cast<Real>(group)});
            });
          }
        });
  };
  if (!in_cells_) {
    // They keep their order. The keys only let all cores share the packing.
    constexpr std::size_t run = 1024;
    return sort(atoms.size() / run + 1, [&](std::size_t n, const auto& keep) {
      keep(static_cast<std::uint32_t>(n / run), atoms[n].position);
    });
  }

  const auto key_of = [grid = cells()](const Vec3& position) { return key_in(grid, position); };
  const std::size_t keys = keys_in(cells());
  if (!cell_) {
    return sort(keys, [&](std::size_t n, const auto& keep) {
      if (holds(box_, atoms[n].position)) keep(key_of(atoms[n].position), atoms[n].position);
    });
  }
  const Periodicity periodicity(*cell_);
  const Periodicity::Window window = periodicity.window(box_);
  sort(keys, [&](std::size_t n, const auto& keep) {
    periodicity.for_each_image(atoms[n].position, window,
                               [&](const Vec3& image) { keep(key_of(image), image); });
  });
}

template <class Real>
void DirectPlan::pack() {
  auto& sort = std::get<Sort<Real>>(sorts_);
  const std::size_t width = width_;
  const std::size_t slots = ((sort.count() + width - 1) / width + 1) * width;
  require_host_memory(static_cast<double>(slots * values_per_atom * sizeof(Real)),
                      "sorting the atoms");
  const std::span<Real> values = packets_.resize_for<Real>(slots * values_per_atom);
  const auto own = [values, width](std::size_t slot) {
    const std::size_t lane = slot & (width - 1);
    return &values[(slot - lane) * values_per_atom + lane];
  };
  sort.place([own, width](std::size_t slot, const auto& atom) {
    if (width == 1) return void(std::memcpy(own(slot), &atom, sizeof atom));
    for (std::size_t n = 0; n < values_per_atom; ++n)
      std::memcpy(own(slot) + n * width, &atom[n], sizeof(Real));
  });
  // Chargeless copies of the first atom fill the last packet and a spare one. Anywhere else they
  // could pass for the atom that is nearest to a point.
  for (std::size_t slot = sort.count(); slot < slots; ++slot) {
    for (std::size_t n = 0; n < values_per_atom; ++n)
      own(slot)[n * width] = n == charge_value || sort.count() == 0 ? 0 : values[n * width];
  }
  set_first_atom(sort.first_row());
}

void DirectPlan::set_first_atom(std::span<const std::uint32_t> first) {
  first_atom_ = first;
  usual_visits_ = most_visits_ = first.back();
  if (!in_cells_) return;
  std::size_t in_reach = 1;
  for (int axis = 0; axis < 3; ++axis) {
    in_reach *= std::min(static_cast<int>(2 * reach_ / cell_edges_[axis]) + 2, cells_[axis]);
  }
  most_visits_ = std::min(most_visits_, fullest_cell(first) * in_reach);
  // A sphere is about half of its cube.
  usual_visits_ = usual_visits_ * in_reach / (2 * first.size());
}

std::array<cl_int, 4> DirectPlan::counts() const {
  return {cells_[0], cells_[1], cells_[2], static_cast<cl_int>(first_atom().back())};
}

void DirectPlan::describe(const DirectTerm& term, bool has_groups) {
  const auto& [form, split, near] = term;
  defines_ = fmt::format(" -DWIDTH={} -DTERM={} -DIN_CELLS={:d} -DGROUPS={:d}", width_,
                         split.is_mesh_alone ? "no_term" : form.kernel_term, in_cells_, has_groups);
  const Vec3 corner = difference(box_.low, origin_);
  const double reach = split.radius;
  // The kernel finds its cells by the rounded coordinates alone.
  const double margin = 1e-6 * (length(corner) + length(difference(box_.high, box_.low)) + reach);
  const PairTerm at_zero = on_atom(form.screening);
  constants_ = reals_of(DirectConstants{
      .corner = {corner[0], corner[1], corner[2]},
      .cell_length = cell_edges_[0],
      .row_width = cell_edges_[1],
      .padded_reach = reach + margin,
      .reach2 = reach * reach,
      .inverse_reach2 = 1 / (reach * reach),
      .on_atom2 = on_atom_distance * on_atom_distance,
      .rate = form.smear > 0 ? 1 / (std::numbers::sqrt2 * form.smear) : form.screening,
      .on_atom_potential = at_zero.potential,
      .on_atom_slope = at_zero.slope});
  if (near == nullptr) return;
  defines_ += near_defines(near_degrees(form, split.grade));
  constants_.insert(constants_.end(), near->factor().begin(), near->factor().end());
  for (const double coefficient : near->offset()) constants_.push_back(coefficient / reach);
}

}  // namespace cutcp
