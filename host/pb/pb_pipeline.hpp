// A Poisson-Boltzmann solve from end to end. In each box, it draws the surface, takes the faces
// from the box before, and runs Newton's method around the linear solver.
#pragma once

#include "cutcp/pb.hpp"
#include "pb/device_surface.hpp"
#include "pb/pb_check.hpp"
#include "points/point_pipeline.hpp"

namespace cutcp {

class PbPipeline {
 public:
  explicit PbPipeline(const Engine& engine);
  /// Waits for the queue, whose commands may point into the other members.
  ~PbPipeline() { kernels_.queue().drain(); }
  PbPipeline(const PbPipeline&) = delete;
  PbPipeline& operator=(const PbPipeline&) = delete;

  /// It takes at most `room` of the device. Any `check` sees each box.
  Map solve(const PbTask& task, const Lattice& lattice, MemoryLimits room,
            const Callbacks& callbacks, PbCheck* check = nullptr);
  const PbSteps& steps() const { return steps_; }

 private:
  void require_room(std::span<const Lattice> boxes, MemoryLimits room);
  bool passes_self_test();
  NodeValues far_values(const PbTask& task, const Lattice& box, const Callbacks& callbacks,
                        PbCheck* check);
  Level& solve_boxes(const PbTask& task, std::span<const Lattice> boxes, const Callbacks& callbacks,
                     PbCheck* check);
  void run_newton(const PbTask& task, const Lattice& box, Level& level, const Callbacks& callbacks);
  SolvedBox download(const Lattice& box, Level& level);

  Engine owner_;
  Engine::Impl& engine_ = owner_.impl();
  PbKernels kernels_;
  PointPipeline far_sum_{owner_};
  DeviceSurface surface_{kernels_};
  Multigrid multigrid_{kernels_};
  DeviceArray potential_{kernels_.device()}, outer_potential_{kernels_.device()};
  PbSteps steps_;
};

}  // namespace cutcp
