// From the engine's sum to the values at points: sort the points, and share them among the devices.
#pragma once

#include <map>

#include "points/point_worker.hpp"

namespace cutcp {

class PointPipeline {
 public:
  explicit PointPipeline(const Engine& engine);
  PointPipeline(const std::vector<Device>& devices, const SolverOptions& options)
      : PointPipeline(Engine(devices, options)) {}
  /// Waits for the devices, whose commands may point into the workers.
  ~PointPipeline() { engine_.drain(); }
  PointPipeline(const PointPipeline&) = delete;
  PointPipeline& operator=(const PointPipeline&) = delete;

  /// The task must be valid, and have points.
  PointValues solve(const PointTask& task, const Callbacks& callbacks,
                    Methods methods = Methods::all);
  /// A single sum, whose error follows the charges even where their potentials all but cancel.
  PointValues solve_once(const PointTask& task, const Callbacks& callbacks, Methods methods);
  /// These are of the last solve.
  const Split& split() const { return split_; }
  bool sorted_on_devices() const { return sorted_on_devices_; }

 private:
  PointValues solve_together(const PointTask& task, const Callbacks& callbacks, Methods methods);
  PointValues solve_on_one_mesh(const PointTask& task, const PointPlaces& places,
                                const Charges& charges, const Callbacks& callbacks,
                                Methods methods);
  PointValues solve_in_float64(const PointTask& task, const PointPlaces& places,
                               const Charges& charges, const Callbacks& callbacks, Methods methods);
  void leave_out_region(const PointTask& task, const Callbacks& callbacks, PointValues& values);
  Split choose_split(const PointTask& task, const PointPlaces& places, const Charges& charges,
                     Methods methods);
  PointInput start(const Sum& sum, const PointTask& task, const PointPlaces& places,
                   MemoryLimits room, PointValues& values, const Callbacks& callbacks);
  bool passes_self_test(const PointTask& task, std::size_t device);
  bool devices_sort_right(const PointTask& task);
  void sort_on_host(const PointPlaces& places);
  void sort_on_devices(const PointTask& task, const PointPlaces& places);
  void share_out(const PointInput& input, PointValues& values, const Callbacks& callbacks);

  Engine owner_;
  Engine::Impl& engine_ = owner_.impl();
  std::optional<GivenPositions> given_points_;  // from the first sort on the devices
  bool sorted_on_devices_ = false;
  std::map<std::string, bool> sorts_right_;  // for each set of programs
  std::deque<PointWorker> workers_;
  Split split_;
  OwnGroups groups_;
  std::vector<Vec3> images_, near_points_;
  CountingSort<std::uint32_t> sort_;
  std::vector<std::uint32_t> order_;  // of the points, if the host sorts them
  std::unique_ptr<PointPipeline> in_float64_;
};

}  // namespace cutcp
