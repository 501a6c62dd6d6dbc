#include "points/own_groups.hpp"

#include <algorithm>

namespace cutcp {

// Groups may have any numbers, so they are hashed. Consecutive numbers get buckets of their own.
void OwnGroups::sort(const PointTask& task) {
  task_ = &task;
  cell_.reset();
  if (task.settings.cell) cell_.emplace(*task.settings.cell);
  buckets_ = static_cast<std::uint32_t>(std::min(task.points.size(), task.atoms.size()) + 4098) | 1;
  is_wanted_.assign(buckets_, 0);
  for (const std::int32_t group : task.groups.of_points) {
    if (group >= 0) is_wanted_[bucket_of(group)] = 1;
  }
  sort_.collect(task.atoms.size(), buckets_, [&](std::size_t first, std::size_t end, auto add) {
    for (std::size_t n = first; n < end; ++n) {
      const std::int32_t group = task.groups.of_atoms[n];
      if (group < 0 || is_wanted_[bucket_of(group)] == 0) continue;
      add(bucket_of(group), static_cast<std::uint32_t>(n));
    }
  });
  atoms_.resize(sort_.count());
  sort_.place([&](std::size_t slot, std::uint32_t atom) { atoms_[slot] = atom; });
}

std::span<const std::uint32_t> OwnGroups::candidates(std::int32_t group) const {
  if (group < 0) return {};
  const std::uint32_t* const first = &sort_.first_row()[bucket_of(group)];
  return std::span(atoms_).subspan(first[0], first[1] - first[0]);
}

double OwnGroups::pairs() const {
  struct Count {
    std::size_t pairs = 0;
    void add(const Count& more) { pairs += more.pairs; }
  };
  const std::span<const std::int32_t> groups = task_->groups.of_points;
  const auto count = reduce_in_chunks<Count>(
      groups.size(), 1 << 13,
      [&](std::size_t n, Count& own) { own.pairs += candidates(groups[n]).size(); });
  return static_cast<double>(count.pairs);
}

void OwnGroups::correct(std::size_t point, const DirectTerm& term, PointValues& values) const {
  const double radius = term.split.radius;
  const std::int32_t group = task_->groups.of_points[point];
  const auto add = [&](double charge, const PairTerm& unit, const Vec3& step) {
    values.potential[point] += charge * unit.potential;
    for (int axis = 0; axis < 3; ++axis)
      values.field[point][axis] += charge * unit.slope * step[axis];
  };
  for (const std::uint32_t index : candidates(group)) {
    if (task_->groups.of_atoms[index] != group) continue;
    const double charge = task_->atoms[index].charge * term.form.charge_scale;
    Vec3 nearest = difference(task_->points[point], task_->atoms[index].position);
    if (cell_ && !task_->groups.as_given) nearest = cell_->shortest(nearest);
    const double r = length(nearest);
    const PairTerm summed = term.at(r);
    const PairTerm whole = term.form.term(r);
    add(charge, {summed.potential - whole.potential, summed.slope - whole.slope}, nearest);
    if (!cell_ || r + radius <= cell_->least_width()) continue;
    cell_->for_each_image(nearest, cell_->window(grown({}, radius)), [&](const Vec3& step) {
      if (length(difference(step, nearest)) > on_atom_distance)
        add(charge, term.at(length(step)), step);
    });
  }
}

void leave_out_others(const PointTask& task, PointValues& values) {
  const PotentialForm form = form_of(task.settings);
  std::optional<Periodicity> cell;
  if (task.settings.cell) cell.emplace(*task.settings.cell);
  in_chunks(task.groups.others.size(), 1 << 9, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) {
      for (const std::int32_t index : task.groups.others[n]) {
        const auto& [position, charge] = task.atoms[index];
        Vec3 step = difference(task.points[n], position);
        if (cell) step = cell->shortest(step);
        const PairTerm unit = form.term(length(step));
        values.potential[n] -= charge * form.charge_scale * unit.potential;
        for (int axis = 0; axis < 3; ++axis)
          values.field[n][axis] -= charge * form.charge_scale * unit.slope * step[axis];
      }
    }
  });
}

}  // namespace cutcp
