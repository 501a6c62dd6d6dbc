// A linear solve on a device: the host's side of kernels/pb_multigrid.cl.
#pragma once

#include <deque>

#include "cutcp/callbacks.hpp"
#include "pb/pb_kernels.hpp"

namespace cutcp {

/// A box, or a coarser copy of it. Its equation is A x = source.
struct Level {
  explicit Level(ComputeDevice& device)
      : shares(device), inverse(device), source(device), x(device), scratch(device) {}

  Nodes nodes{};
  Reals medium;
  DeviceArray shares, inverse, source, x, scratch;
};

class Multigrid {
 public:
  explicit Multigrid(PbKernels& kernels) : kernels_(kernels) {}

  /// What all its arrays take for a box, with those of all levels.
  static double bytes_for(const Lattice& box, Precision precision);

  /// Makes the levels' arrays, and queues clearing them. Returns the box's own level.
  Level& start(const Lattice& box, const Medium& medium);
  /// An array of the box that is free between solves.
  DeviceArray& spare() { return direction_; }
  /// Queues making the coarser levels' edges, once the box has its own.
  void coarsen();
  /// Queues making each level's diagonal, with the ions' term that the box's `scratch` holds.
  void set_screening();
  /// Solves the box's equation until the residual's L2 norm is at most `target`, and returns the
  /// steps. The solution is left in `scratch`, and the `source` is lost.
  int solve(double target, const Callbacks& callbacks);

 private:
  /// The terms of a node's equation that are not known to be 0.
  struct Terms {
    bool source = true;
    bool neighbors = true;
    bool own = true;
  };

  void relax(Level& level, Colour colour, Terms terms, DeviceArray& x);
  void find_defect(Level& level, Colour colour, Terms terms, DeviceArray& x, DeviceArray& defect);
  void correct(std::size_t depth);
  void cycle(std::size_t depth);

  PbKernels& kernels_;
  std::deque<Level> levels_;
  std::size_t depth_ = 0;  // of the coarsest in use
  DeviceArray direction_{kernels_.device()};
};

}  // namespace cutcp
