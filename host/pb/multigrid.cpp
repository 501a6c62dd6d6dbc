#include "pb/multigrid.hpp"

#include <algorithm>
#include <cmath>

#include "support/callbacks.hpp"

namespace cutcp {
namespace {

// Four fine edges make a coarse one, which is twice as long. A little more than the factor of 2
// that follows takes the fewest steps.
constexpr double coarse_edge_factor = 2.4;
constexpr int coarse_sweeps = 2;
constexpr int most_steps = 200;
constexpr std::size_t share_bytes = 4 * sizeof(cl_ushort);

}  // namespace

double Multigrid::bytes_for(const Lattice& box, Precision precision) {
  const auto real = static_cast<double>(value_size(precision));
  constexpr double with_coarser_levels = 1.16;
  return nodes_of(box.counts).size * ((4 * real + share_bytes) * with_coarser_levels + real);
}

Level& Multigrid::start(const Lattice& box, const Medium& medium) {
  const auto make = [&](DeviceArray& array, std::size_t bytes) {
    kernels_.reserve(array, bytes);
    kernels_.fill(array, bytes);
  };
  std::array<int, 3> counts = box.counts;
  Medium own = medium;
  for (depth_ = 0;; ++depth_) {
    if (depth_ == levels_.size()) levels_.emplace_back(kernels_.device());
    Level& level = levels_[depth_];
    level.nodes = nodes_of(counts);
    level.medium = {reals_of(own)};
    make(level.shares, level.nodes.size * share_bytes);
    for (DeviceArray* array : {&level.inverse, &level.source, &level.x, &level.scratch})
      make(*array, kernels_.bytes(level.nodes));
    if (depth_ > 0 && std::ranges::max(counts) <= 6) break;
    for (int& count : counts) count = (count - 1) / 2 + 2;
    own.base *= coarse_edge_factor;
    own.slope *= coarse_edge_factor;
  }
  make(direction_, kernels_.bytes(levels_.front().nodes));
  return levels_.front();
}

void Multigrid::coarsen() {
  for (std::size_t depth = 0; depth < depth_; ++depth) {
    Level &fine = levels_[depth], &coarse = levels_[depth + 1];
    kernels_.on_rows("coarsen_edges", coarse.nodes.count, fine.nodes, coarse.nodes,
                     fine.shares.buffer(), coarse.shares.buffer(), coarse.inverse.buffer());
  }
}

void Multigrid::set_screening() {
  for (std::size_t depth = 0; depth <= depth_; ++depth) {
    Level& level = levels_[depth];
    for (const Colour colour : {red, black}) {
      kernels_.stream("invert_diagonal", level.nodes, level.medium, level.shares.buffer(),
                      level.inverse.buffer(), colour, level.scratch.buffer());
    }
    if (depth == depth_) return;
    Level& coarse = levels_[depth + 1];
    kernels_.on_rows("gather", coarse.nodes.count, level.nodes, coarse.nodes, 2,
                     level.scratch.buffer(), coarse.scratch.buffer());
  }
}

void Multigrid::relax(Level& level, Colour colour, Terms terms, DeviceArray& x) {
  kernels_.stream("relax", level.nodes, level.medium, level.shares.buffer(), level.inverse.buffer(),
                  colour, cl_int{terms.source}, cl_int{terms.neighbors}, level.source.buffer(),
                  x.buffer());
}

void Multigrid::find_defect(Level& level, Colour colour, Terms terms, DeviceArray& x,
                            DeviceArray& defect) {
  kernels_.stream("find_defect", level.nodes, level.medium, level.shares.buffer(),
                  level.inverse.buffer(), colour, cl_int{terms.source}, cl_int{terms.own},
                  level.source.buffer(), x.buffer(), defect.buffer());
}

// After the black nodes are relaxed, only the red ones have a defect. In the box itself, those have
// had neither a source nor a value so far.
void Multigrid::correct(std::size_t depth) {
  Level &fine = levels_[depth], &coarse = levels_[depth + 1];
  const bool has_red = depth > 0;
  find_defect(fine, red, {.source = has_red, .own = has_red}, fine.x, fine.scratch);
  kernels_.on_rows("gather", coarse.nodes.count, fine.nodes, coarse.nodes, 1, fine.scratch.buffer(),
                   coarse.source.buffer());
  cycle(depth + 1);
  kernels_.on_rows("correct", coarse.nodes.count, fine.nodes, coarse.nodes, cl_int{has_red},
                   fine.inverse.buffer(), coarse.x.buffer(), fine.x.buffer());
}

// The way up mirrors the way down, since conjugate gradients need a symmetric cycle.
void Multigrid::cycle(std::size_t depth) {
  Level& level = levels_[depth];
  for (int sweep = 0; sweep < coarse_sweeps; ++sweep) {
    relax(level, red, {.neighbors = sweep > 0}, level.x);
    relax(level, black, {}, level.x);
  }
  if (depth < depth_) correct(depth);
  for (int sweep = 0; sweep < coarse_sweeps; ++sweep) {
    relax(level, black, {}, level.x);
    relax(level, red, {}, level.x);
  }
}

int Multigrid::solve(double target, const Callbacks& callbacks) {
  Level& box = levels_.front();
  const Nodes& nodes = box.nodes;
  DeviceArray &residual = box.source, &solution = box.scratch;
  // The red nodes pass their sources on to the black ones.
  relax(box, red, {.neighbors = false}, box.x);
  find_defect(box, black, {.own = false}, box.x, residual);
  kernels_.combine(nodes, solution, 0, residual, 0);

  int steps = 0;
  for (double last = 0; steps < most_steps; ++steps) {
    stop_if_cancelled(callbacks);
    if (!(kernels_.multiply(nodes, residual, residual, black) > target * target)) break;
    relax(box, black, {.neighbors = false}, box.x);
    correct(0);
    relax(box, black, {}, box.x);
    const double product = kernels_.multiply(nodes, residual, box.x, black);
    kernels_.combine(nodes, direction_, steps == 0 ? 0 : product / last, box.x, 1);
    last = product;

    // The direction's red nodes follow its black ones, and x gets -A times both.
    relax(box, red, {.source = false}, direction_);
    find_defect(box, black, {.source = false}, direction_, box.x);
    const double length = -product / kernels_.multiply(nodes, direction_, box.x, black);
    kernels_.combine(nodes, solution, 1, direction_, length);
    kernels_.combine(nodes, residual, 1, box.x, length);
  }
  relax(box, red, {}, solution);
  return steps;
}

}  // namespace cutcp
