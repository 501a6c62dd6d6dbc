// A solve at points from end to end: choose the split, start the mesh, sort the atoms and the
// points, and share the points among the devices.
#pragma once

#include <deque>

#include "compute/self_test.hpp"
#include "model/strays.hpp"
#include "points/point_worker.hpp"

namespace cutcp {

class PointPipeline {
 public:
  PointPipeline(const std::vector<Device>& devices, const SolverOptions& options);
  /// Waits for the devices, whose commands may point into the plans.
  ~PointPipeline();
  PointPipeline(const PointPipeline&) = delete;
  PointPipeline& operator=(const PointPipeline&) = delete;

  /// The task must be valid, and have points.
  PointValues solve(const PointTask& task, const Callbacks& callbacks,
                    Methods methods = Methods::all);
  /// That of the last solve.
  const Split& split() const { return split_; }

 private:
  /// The atoms for each part of a sum.
  struct Sources {
    std::span<const Atom> of_mesh, of_pairs, strays;
  };

  PointValues solve_together(const PointTask& task, const Callbacks& callbacks, Methods methods);
  PointValues solve_on_one_mesh(const PointTask& task, const PointPlaces& places, Charges charges,
                                const Callbacks& callbacks, Methods methods);
  void leave_out_region(const PointTask& task, const Callbacks& callbacks, PointValues& values);
  Split choose_split(const PointTask& task, const PointPlaces& places, const Charges& charges,
                     Methods methods);
  PointInput start(const PointTask& task, const PointPlaces& places, const Charges& charges,
                   PointValues& values, const Callbacks& callbacks, const Sources& sources);
  void self_test(const PointTask& task);
  void sort_points(const PointTask& task, const PointPlaces& places);
  void share_out(const PointInput& input, PointValues& values, const Callbacks& callbacks);

  std::deque<PointWorker> workers_;
  Precision precision_;
  Kernel kernel_;
  SelfTests self_tests_;
  Split split_;
  MeshPlan mesh_;
  DirectPlan direct_;
  OwnGroups groups_;
  CountingSort<std::uint32_t> sort_;
  std::vector<std::uint32_t> order_;  // of the points
};

}  // namespace cutcp
