#include "pb/pb_pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/figures.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

constexpr int most_newton_steps = 60;

ComputeDevice& first_device(Engine::Impl& engine) {
  if (engine.devices().empty() || engine.options().kernel == Kernel::classic)
    throw InputError(
        "for `potential` pb, `kernel` can be auto, tiled or vector; `verify` checks it on the "
        "host");
  return engine.devices().front().compute;
}

// The equation's right side. Each charge is shared among the eight nodes around it.
NodeValues charges_on(const Lattice& box, const Nodes& nodes, std::span<const Atom> atoms) {
  std::vector<std::pair<cl_int, double>> shares;
  shares.reserve(8 * atoms.size());
  const auto cell_of = [&](const Atom& atom, Vec3& part) {
    std::array<int, 3> low{};
    for (int axis = 0; axis < 3; ++axis) {
      const double along = (atom.position[axis] - box.origin[axis]) / box.spacing;
      low[axis] = static_cast<int>(along);
      part[axis] = along - low[axis];
    }
    return number_of(nodes, low[0], low[1], low[2]);
  };
  for (const Atom& atom : atoms) {
    Vec3 part{};
    const int first = cell_of(atom, part);
    for (int corner = 0; corner < 8 && atom.charge != 0; ++corner) {
      double value = 4 * std::numbers::pi * atom.charge / box.spacing;
      for (int axis = 0; axis < 3; ++axis)
        value *= (corner >> axis & 1) == 1 ? part[axis] : 1 - part[axis];
      shares.emplace_back(first + number_of(nodes, corner & 1, corner >> 1 & 1, corner >> 2),
                          value);
    }
  }
  std::ranges::stable_sort(shares, {}, &std::pair<cl_int, double>::first);
  NodeValues charges;
  for (const auto& [number, value] : shares) {
    if (charges.numbers.empty() || charges.numbers.back() != number) {
      charges.numbers.push_back(number);
      charges.values.push_back(0);
    }
    charges.values.back() += value;
  }
  return charges;
}

}  // namespace

PbPipeline::PbPipeline(const Engine& engine) : owner_(engine), kernels_(first_device(engine_)) {}

void PbPipeline::require_room(std::span<const Lattice> boxes, MemoryLimits room) {
  const Lattice& largest = *std::ranges::max_element(boxes, {}, &Lattice::points);
  const Nodes nodes = nodes_of(largest.counts);
  const double bytes = Multigrid::bytes_for(largest, engine_.precision()) +
                       2 * static_cast<double>(kernels_.bytes(nodes));
  if (bytes <= static_cast<double>(room.total) && sizeof(double) * nodes.size <= room.buffer) {
    if (kernels_.device().zero_copy()) require_host_memory(bytes, "the Poisson-Boltzmann box");
    return;
  }
  throw InputError(
      fmt::format("the box around the atoms and the lattice has {} × {} × {} nodes, and needs {} "
                  "of device memory, and {} in one buffer, where {} and {} may be used; {}raise "
                  "`device_memory`, use another `device`, or look for stray atoms",
                  largest.counts[0], largest.counts[1], largest.counts[2], format_bytes(bytes),
                  format_bytes(8.0 * nodes.size), format_bytes(static_cast<double>(room.total)),
                  format_bytes(static_cast<double>(std::min(room.total, room.buffer))),
                  boxes.back().spacing < 1 ? "use `spacing` 1, " : ""));
}

NodeValues PbPipeline::far_values(const PbTask& task, const Lattice& box,
                                  const Callbacks& callbacks, PbCheck* check) {
  const Nodes nodes = nodes_of(box.counts);
  NodeValues faces;
  std::vector<Vec3> points;
  for (int k = 0; k < box.counts[2]; ++k) {
    for (int j = 0; j < box.counts[1]; ++j) {
      const bool is_face = k % (box.counts[2] - 1) == 0 || j % (box.counts[1] - 1) == 0;
      for (int i = 0; i < box.counts[0]; i += is_face ? 1 : box.counts[0] - 1) {
        faces.numbers.push_back(number_of(nodes, i, j, k));
        points.push_back(box.position(i, j, k));
      }
    }
  }
  // A mesh would take longer to build than these few pairs to sum.
  const Methods methods =
      points.size() * task.atoms.size() < 200'000'000 ? Methods::without_mesh : Methods::all;
  PointValues values =
      far_sum_.solve_once({task.atoms, points, task.far_settings()}, callbacks, methods);
  if (check != nullptr) check->check_sum(box, faces.numbers, points, values);
  faces.values = std::move(values.potential);
  return faces;
}

void PbPipeline::run_newton(const PbTask& task, const Lattice& box, Level& level,
                            const Callbacks& callbacks) {
  const Nodes& nodes = level.nodes;
  const NodeValues charges = charges_on(box, nodes, task.atoms);
  kernels_.hold(charges);
  const double of_charges = std::sqrt(std::inner_product(
      charges.values.begin(), charges.values.end(), charges.values.begin(), 0.0));
  const bool is_linear = task.medium(box.spacing).beta == 0;
  for (steps_ = {box};; ++steps_.newton_steps) {
    for (const Colour colour : {red, black}) {
      kernels_.stream("find_residual", nodes, level.medium, level.shares.buffer(),
                      level.inverse.buffer(), colour, potential_.buffer(), level.source.buffer(),
                      level.scratch.buffer(), level.x.buffer());
    }
    kernels_.add_held(nodes, level.source);
    const double residual = std::sqrt(kernels_.multiply(nodes, level.source, level.source));
    const double sizes = std::sqrt(kernels_.multiply(nodes, level.x, level.x));
    const double allowed = allowed_residual(of_charges, sizes, engine_.precision());
    if (residual <= allowed && std::isfinite(allowed)) return;
    if (!std::isfinite(residual) || steps_.newton_steps == most_newton_steps) {
      throw InputError(fmt::format(
          "the Poisson-Boltzmann solve does not converge: its relative residual is {:.2g} after {} "
          "steps; look for huge charges and for missing radii, or try `linear` or `precision` "
          "double",
          residual / of_charges, steps_.steps));
    }
    if (steps_.newton_steps == 0 || !is_linear) multigrid_.set_screening();
    // Far from the solution, an exact step would be wasted.
    constexpr double forcing = 0.03;
    steps_.steps +=
        multigrid_.solve(std::max(0.7 * allowed, is_linear ? 0 : forcing * residual), callbacks);
    for (const Colour colour : {red, black}) {
      kernels_.stream("take_step", nodes, level.medium, level.shares.buffer(), colour,
                      level.scratch.buffer(), potential_.buffer());
    }
  }
}

SolvedBox PbPipeline::download(const Lattice& box, Level& level) {
  SolvedBox solved{box, level.nodes, std::vector<std::uint16_t>(std::size_t{4} * level.nodes.size)};
  kernels_.queue().download(level.shares.buffer(),
                            std::as_writable_bytes(std::span(solved.shares)));
  with_real(engine_.precision(), [&]<class Real>(Real) {
    std::vector<Real> values(level.nodes.size);
    kernels_.queue().download(potential_.buffer(), std::as_writable_bytes(std::span(values)));
    kernels_.finish();
    solved.potential.assign(values.begin(), values.end());
  });
  return solved;
}

Level& PbPipeline::solve_boxes(const PbTask& task, std::span<const Lattice> boxes,
                               const Callbacks& callbacks, PbCheck* check) {
  CommandQueue& queue = kernels_.queue();
  queue.drain();  // A solve that was cancelled may have left commands.
  const NodeValues faces = far_values(task, boxes.front(), callbacks, check);
  engine_.hand_to(this);
  const Nodes summed = nodes_of(boxes.front().counts);
  kernels_.hold(faces);
  kernels_.reserve(outer_potential_, kernels_.bytes(summed));
  kernels_.fill(outer_potential_, kernels_.bytes(summed));
  kernels_.add_held(summed, outer_potential_);
  surface_.set_atoms(task);
  for (std::size_t n = 1;; ++n) {
    const Lattice &box = boxes[n], &outer = boxes[n - 1];
    Level& level = multigrid_.start(box, task.medium(box.spacing));
    const Nodes& nodes = level.nodes;
    const std::size_t bytes = kernels_.bytes(nodes);
    kernels_.reserve(potential_, bytes);
    surface_.draw(task, box, level, potential_, multigrid_.spare());
    kernels_.fill(potential_, bytes);
    kernels_.fill(multigrid_.spare(), bytes);
    multigrid_.coarsen();
    const Vec3 first = difference(box.origin, outer.origin);
    Reals place{{first[0], first[1], first[2], box.spacing}};
    for (double& value : place.values) value /= outer.spacing;
    kernels_.on_rows("focus", nodes.count, nodes, level.medium, level.shares.buffer(),
                     nodes_of(outer.counts), place, outer_potential_.buffer(), potential_.buffer());
    run_newton(task, box, level, callbacks);
    if (check != nullptr) check->check(download(box, level));
    if (n + 1 == boxes.size()) return level;
    kernels_.reserve(outer_potential_, bytes);
    queue.copy(potential_.buffer(), outer_potential_.buffer(), bytes);
  }
}

// A few overlapping ions, in one small box.
bool PbPipeline::passes_self_test() {
  Random random(1);
  Atoms atoms(8);
  for (Atom& atom : atoms)
    atom = {{random.between(-2, 2), random.between(-2, 2), random.between(-2, 2)}, 0.4};
  const std::vector radii(atoms.size(), 2.0);
  const PbTask task{atoms, radii, {.potential = Potential::poisson_boltzmann}};
  const std::array boxes{Lattice{{-7, -7, -7}, {8, 7, 7}, 2.4},
                         Lattice{{-7, -7, -7}, {22, 19, 19}, 0.8}};
  PbCheck check(task, engine_.precision());
  try {
    solve_boxes(task, boxes, {}, &check);
  } catch (const InputError&) {
    return false;
  }
  return check.result().passed();
}

Map PbPipeline::solve(const PbTask& task, const Lattice& lattice, MemoryLimits room,
                      const Callbacks& callbacks, PbCheck* check) {
  lattice.validate();
  task.validate();
  const std::vector<Lattice> boxes = boxes_for(task, lattice);
  require_room(boxes, room);
  const std::size_t bytes = lattice.points() * value_size(engine_.precision());
  require_host_memory(static_cast<double>(bytes), "the map");
  engine_.self_test("pb", [&](std::size_t device) { return device > 0 || passes_self_test(); });
  Level& level = solve_boxes(task, boxes, callbacks, check);

  const auto [x, y, z] = lattice.counts;
  kernels_.on_rows("take_lattice", {x, y, z}, level.nodes, place_of(lattice, boxes.back()),
                   std::array{x, y, z, 0}, potential_.buffer(), level.source.buffer());
  Map map(lattice, engine_.precision(), kernels_.device().host_pool().for_map(bytes));
  kernels_.queue().download(level.source.buffer(), map.bytes(lattice.planes()));
  kernels_.finish();
  return map;
}

}  // namespace cutcp
