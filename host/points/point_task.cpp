#include "points/point_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/valid_atom.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"
#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

// The charges in each of 4 × 4 × 4 parts of their box or their cell.
struct CoarseCharges {
  std::array<double, 64> net{};
  double absolute = 0;

  void add(const CoarseCharges& more) {
    for (std::size_t part = 0; part < net.size(); ++part) net[part] += more.net[part];
    absolute += more.absolute;
  }
};

double uncancelled_share(std::span<const Atom> atoms, const Extent& box,
                         const std::optional<Cell>& cell) {
  // From a position to its place in quarters of the box or the cell.
  std::array<Vec3, 3> rows{};
  for (int axis = 0; axis < 3; ++axis) rows[axis][axis] = 1 / (box.high[axis] - box.low[axis] + 1);
  if (cell) rows = reciprocal_edges(*cell);
  const auto all = reduce_in_chunks<CoarseCharges>(
      atoms.size(), 1 << 10, [atoms, rows, low = box.low](std::size_t n, CoarseCharges& own) {
        const auto& [position, charge] = atoms[n];
        const Vec3 offset = difference(position, low);
        const auto quarter = [&](int axis) {
          constexpr double past_any = 1 << 30;  // so that truncating rounds down
          return static_cast<std::int64_t>(4 * dot(rows[axis], offset) + past_any) & 3;
        };
        own.net[16 * quarter(0) + 4 * quarter(1) + quarter(2)] += charge;
        own.absolute += std::abs(charge);
      });
  // A cell's background cancels an even charge.
  const double even = cell ? std::reduce(all.net.begin(), all.net.end()) / 64 : 0;
  double left = 0;
  for (const double net : all.net) left += std::abs(net - even);
  return std::min(left / all.absolute, 1.0);
}

CUTCP_WIDE_LOOPS void wrap(const Periodicity cell, const Vec3 middle, std::span<const Vec3> points,
                           Vec3* __restrict images) {
  for (std::size_t n = 0; n < points.size(); ++n) {
    const Vec3 image = cell.wrapped({points[n][0], points[n][1], points[n][2]}, middle);
    for (int axis = 0; axis < 3; ++axis) images[n][axis] = image[axis];
  }
}

}  // namespace

void PointTask::validate() const {
  form_of(settings);  // It refuses a potential that is no sum.
  Settings without_exclusion = settings;
  without_exclusion.exclusion = 0;
  without_exclusion.validate();
  if (settings.cell) {
    const Periodicity cell(*settings.cell);
    for (int edge = 0; edge < 3; ++edge) {
      require_range("each width of the periodic `cell`", cell.width(edge), 0.5, max_coordinate);
    }
  }
  if (points.size() > max_atoms) {
    throw InputError(fmt::format("{} points are past the limit of {}", points.size(), max_atoms));
  }
  in_chunks(points.size(), 1 << 14, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) {
      if (is_valid({points[n]})) continue;
      throw InputError(fmt::format("point {} is at ({}, {}, {}); the limit is ±{} Å", n + 1,
                                   points[n][0], points[n][1], points[n][2], max_coordinate));
    }
  });
  const auto is_atom = [&](std::int32_t atom) { return atom >= 0 && atom < std::ssize(atoms); };
  if (!groups.others.empty() && (groups.others.size() != points.size() ||
                                 !std::ranges::all_of(groups.others, [&](const auto& list) {
                                   return std::ranges::all_of(list, is_atom);
                                 }))) {
    throw InputError(
        "each point needs a list of the other atoms that it leaves out, and those must exist");
  }
  if (groups.of_atoms.empty() && groups.of_points.empty()) return;
  if (groups.of_atoms.size() != atoms.size() || groups.of_points.size() != points.size()) {
    throw InputError(
        fmt::format("there are groups for {} atoms and {} points, but {} atoms and {} points",
                    groups.of_atoms.size(), groups.of_points.size(), atoms.size(), points.size()));
  }
}

PointPlaces::PointPlaces(const PointTask& task, const Charges& charges, std::vector<Vec3>& memory)
    : places_(task.points) {
  const Vec3 middle = task.points.front();
  std::optional<Periodicity> cell;
  if (task.settings.cell) {
    cell.emplace(*task.settings.cell);
    memory.resize(task.points.size());
    places_ = memory;
  }
  struct Survey {
    Bounds bounds;
    double gap = HUGE_VAL;

    void add(const Survey& more) {
      bounds.add(more.bounds);
      gap = std::min(gap, more.gap);
    }
  };
  const Extent sources = charges.box_or(middle);
  constexpr std::size_t run = 1 << 10;
  const auto survey_run = [&](std::size_t index, Survey& own) {
    const std::size_t first = index * run, count = std::min(run, places_.size() - first);
    if (cell) wrap(*cell, middle, task.points.subspan(first, count), &memory[first]);
    for (const Vec3& place : places_.subspan(first, count)) {
      own.bounds.add(place);
      if (own.gap > 0) own.gap = std::min(own.gap, gap_between({place, place}, sources));
    }
  };
  const auto all = reduce_in_chunks<Survey>((places_.size() + run - 1) / run, 1, survey_run);
  targets_ = {all.bounds.box, static_cast<double>(task.points.size()), all.gap};
  if (form_of(task.settings).has_cutoff() || charges.count == 0) return;
  targets_.uncancelled = uncancelled_share(task.atoms, sources, task.settings.cell);
}

}  // namespace cutcp
