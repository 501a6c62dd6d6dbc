#include "pb/pb_check.hpp"

#include <atomic>
#include <cmath>
#include <numbers>

#include "model/vec3.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// Calls visit(i, j, k, weight) for the eight nodes around a position.
template <class Visit>
void for_corners(const Lattice& box, const Vec3& position, const Visit& visit) {
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> node{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double along = (position[axis] - box.origin[axis]) / box.spacing;
      node[axis] = static_cast<int>(along) + (corner >> axis & 1);
      weight *= 1 - std::abs(along - node[axis]);
    }
    visit(node[0], node[1], node[2], weight);
  }
}

struct Nearest {
  double gap = HUGE_VAL;
  std::size_t atom = 0;
};

Nearest nearest_sphere(const PbTask& task, const Vec3& place, std::size_t except = SIZE_MAX) {
  Nearest nearest;
  for (std::size_t n = 0; n < task.atoms.size(); ++n) {
    const double gap = length(difference(place, task.atoms[n].position)) - task.radii[n];
    if (gap < nearest.gap && task.radii[n] > 0 && n != except) nearest = {gap, n};
  }
  return nearest;
}

// Whether a probe that touches the nearest atom above this place has room to roll.
bool probe_has_room(const PbTask& task, const Vec3& place, const Nearest& nearest, double room) {
  const double probe = task.settings.solvation.probe_radius;
  const Vec3 out = difference(place, task.atoms[nearest.atom].position);
  const double further = (probe - nearest.gap) / length(out);
  const Vec3 centre = sum_of(place, {further * out[0], further * out[1], further * out[2]});
  return nearest_sphere(task, centre, nearest.atom).gap > probe + room;
}

}  // namespace

void PbCheck::count(std::int64_t checked, std::int64_t wrong) {
  result_.points_checked += checked;
  result_.points_wrong += wrong;
}

void PbCheck::check_residual(const SolvedBox& solved) {
  const Lattice& box = solved.box;
  const std::array<int, 3>& counts = box.counts;
  const auto index_of = [&](int i, int j, int k) {
    return i + std::size_t{1} * counts[0] * (j + counts[1] * k);
  };
  std::vector<double> charges(box.points());
  for (const Atom& atom : task_.atoms) {
    for_corners(box, atom.position, [&](int i, int j, int k, double weight) {
      charges[index_of(i, j, k)] += 4 * std::numbers::pi * atom.charge * weight / box.spacing;
    });
  }

  const Settings& settings = task_.settings;
  const double solute = settings.solvation.solute_dielectric;
  const double solvent = settings.dielectric_constant();
  const double salt = water_dielectric * std::pow(box.spacing / settings.debye_length, 2);
  const double thermal = 1.380649e-23 * settings.solvation.temperature / 2.307077552e-18;  // in e/Å
  struct Squares {
    double residual = 0, charges = 0, sizes = 0;
    void add(const Squares& more) {
      *this = {residual + more.residual, charges + more.charges, sizes + more.sizes};
    }
  };
  const auto all =
      reduce_in_chunks<Squares>(counts[2] - 2, 1, [&](std::size_t plane, Squares& own) {
        const int k = static_cast<int>(plane) + 1;
        for (int j = 1; j < counts[1] - 1; ++j) {
          for (int i = 1; i < counts[0] - 1; ++i) {
            const double u = solved.at(i, j, k);
            const double charge = charges[index_of(i, j, k)];
            const double ions = salt * solved.share(3, i, j, k);
            const bool is_linear = settings.solvation.linear || ions == 0;
            double residual = charge - ions * (is_linear ? u : thermal * std::sinh(u / thermal));
            double diagonal = ions * (is_linear ? 1 : std::cosh(u / thermal));
            for (int axis = 0; axis < 3; ++axis) {
              const int x = axis == 0 ? 1 : 0, y = axis == 1 ? 1 : 0, z = axis == 2 ? 1 : 0;
              const double up = solute + (solvent - solute) * solved.share(axis, i, j, k);
              const double down =
                  solute + (solvent - solute) * solved.share(axis, i - x, j - y, k - z);
              residual += up * (solved.at(i + x, j + y, k + z) - u) +
                          down * (solved.at(i - x, j - y, k - z) - u);
              diagonal += up + down;
            }
            own.add({residual * residual, charge * charge, std::pow(diagonal * u, 2)});
          }
        }
      });
  const double residual = std::sqrt(all.residual);
  // The device judges its own residual with rounding.
  const double allowed =
      2 * allowed_residual(std::sqrt(all.charges), std::sqrt(all.sizes), precision_);
  if (!(residual <= allowed)) result_.meets_tolerance = false;
  const double relative = residual == 0 ? 0 : residual / std::sqrt(all.charges);
  if (!(relative <= result_.residual.value_or(-1))) result_.residual = relative;
}

// The nodes are drawn around atoms. Where the probe touches several atoms, any shares pass.
void PbCheck::check_surface(const SolvedBox& solved) {
  constexpr int samples = 2000;
  const Lattice& box = solved.box;
  const double h = box.spacing;
  const Solvation& solvation = task_.settings.solvation;
  const double room = std::sqrt(h / 5);  // as far as the probe's places lie apart
  std::atomic<std::int64_t> wrong = 0;
  parallel_for(samples, [&](std::int64_t sample) {
    Random random(sample);
    const std::size_t atom = random.bits() % task_.atoms.size();
    std::array<int, 3> node{};
    for (int axis = 0; axis < 3; ++axis) {
      const double place =
          task_.atoms[atom].position[axis] + random.between(-1, 1) * (task_.radii[atom] + 3);
      node[axis] = std::clamp(static_cast<int>(std::lround((place - box.origin[axis]) / h)), 1,
                              box.counts[axis] - 2);
    }
    const auto [i, j, k] = node;
    const Vec3 place = box.position(i, j, k);
    const Nearest nearest = nearest_sphere(task_, place);
    const bool is_solute = nearest.gap < -1.01 * h;
    const bool is_open = nearest.gap > solvation.probe_radius + 1.01 * h;
    const bool is_solvent =
        is_open || (nearest.gap > h + room && nearest.gap < solvation.probe_radius &&
                    probe_has_room(task_, place, nearest, room));
    bool is_right = true;
    for (int axis = 0; axis < 3 && (is_solute || is_solvent); ++axis)
      is_right = is_right && solved.share(axis, i, j, k) == (is_solvent ? 1 : 0);
    const double clearance = (nearest.gap - solvation.ion_radius) / h;
    const double most_ions = std::clamp(0.5 + clearance, 0.0, 1.0);
    const double excess = solved.share(3, i, j, k) - most_ions;
    if (solvation.smooth || std::abs(clearance) > 0.5)
      is_right = is_right && excess < 0.01 && (excess > -0.01 || !is_open);
    if (!is_right) ++wrong;
  });
  count(samples, wrong);
}

void PbCheck::check_faces(const SolvedBox& solved) {
  constexpr int samples = 300;
  const Lattice& box = solved.box;
  const SolvedBox& outer = last_.value();
  std::atomic<std::int64_t> wrong = 0;
  parallel_for(samples, [&](std::int64_t sample) {
    Random random(sample);
    std::array<int, 3> node{};
    for (int axis = 0; axis < 3; ++axis)
      node[axis] = static_cast<int>(random.bits() % box.counts[axis]);
    node[sample % 3] = sample % 2 == 0 ? 0 : box.counts[sample % 3] - 1;
    const Vec3 place = box.position(node[0], node[1], node[2]);
    double expected = 0, allowed = 1e-12;
    for_corners(outer.box, place, [&](int i, int j, int k, double weight) {
      expected += weight * outer.at(i, j, k);
      allowed += 1e-4 * std::abs(outer.at(i, j, k));
    });
    if (!(std::abs(solved.at(node[0], node[1], node[2]) - expected) <= allowed)) ++wrong;
  });
  count(samples, wrong);
}

void PbCheck::check_sum(const Lattice& box, std::span<const int> numbers,
                        std::span<const Vec3> points, const PointValues& values) {
  const PointVerification sum = verify_points(task_.atoms, points, values, task_.far_settings(), {},
                                              precision_, Coverage::sample);
  count(sum.points_checked, sum.points_wrong);
  SolvedBox& summed = last_.emplace(SolvedBox{box, nodes_of(box.counts)});
  summed.potential.resize(summed.nodes.size);
  for (std::size_t n = 0; n < numbers.size(); ++n)
    summed.potential[slot_of(summed.nodes, numbers[n])] = values.potential[n];
}

void PbCheck::check(SolvedBox solved) {
  check_residual(solved);
  check_surface(solved);
  check_faces(solved);
  last_ = std::move(solved);
}

void PbCheck::check(const Map& map) {
  const Lattice& lattice = map.lattice();
  const SolvedBox& solved = last_.value();
  const auto node = [&](int axis, int point) {
    const double place = lattice.origin[axis] + point * lattice.spacing;
    return static_cast<int>(std::lround((place - solved.box.origin[axis]) / solved.box.spacing));
  };
  std::atomic<std::int64_t> wrong = 0;
  parallel_for(lattice.counts[2], [&](std::int64_t plane) {
    const auto k = static_cast<int>(plane);
    for (int j = 0; j < lattice.counts[1]; ++j) {
      for (int i = 0; i < lattice.counts[0]; ++i) {
        if (map.at(i, j, k) != solved.at(node(0, i), node(1, j), node(2, k))) ++wrong;
      }
    }
  });
  result_.points = lattice.points();
  count(lattice.points(), wrong);
}

}  // namespace cutcp
