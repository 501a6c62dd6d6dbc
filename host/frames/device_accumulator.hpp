// Statistics that stay on the devices. The lattice is cut into blocks, which are dealt out to the
// workers once and for all. A worker has at most one slab queued, and while the host waits to
// refill one worker of a device, the other keeps it busy.
#pragma once

#include <deque>

#include "frames/accumulator_block.hpp"
#include "pb/pb_pipeline.hpp"
#include "solver/pipeline.hpp"

namespace cutcp {

class DeviceAccumulator : public Accumulator {
 public:
  DeviceAccumulator(const StatisticsTask& task, const std::vector<Device>& devices,
                    const SolverOptions& options);

  void sort_ahead(const FrameInput& frame) override;
  void add(const FrameInput& frame, const Callbacks& callbacks) override;
  void read(PlaneRange planes, TallyParts parts, RunningStatistics& tally) override;
  TallyParts parts() const override { return task_.parts; }
  void reset() override;

 private:
  /// For each block, the slabs in which a frame is summed.
  using SlabPlan = std::vector<std::vector<PlaneRange>>;

  std::size_t worker_of(std::size_t block) { return block % pipeline_.workers().size(); }
  int block_thickness();
  void make_room_for_accumulators(ComputeDevice& device);
  SlabPlan plan(const SolveInput& input);
  void start(const SolveInput& input, std::size_t block, PlaneRange slab);
  bool has_credit_for(double mean_square);
  void add_exactly(std::span<const Atom> atoms, const Settings& settings, double tolerance,
                   const Callbacks& callbacks);
  void add_map(const Map& map);
  void wait_for_workers();
  void require_intact() const;
  template <class Work>
  void use_devices(const Work& work);

  StatisticsTask task_;
  Engine engine_;
  Pipeline pipeline_{engine_};
  std::optional<PbPipeline> pb_;                       // in place of the pipeline's sums
  std::vector<std::vector<cl::Event>> last_commands_;  // for each device, one or none
  std::vector<PlaneRange> block_planes_;
  MemoryLimits room_;             // on each device, beside the accumulators
  std::size_t busy_workers_ = 1;  // the most of any device
  std::deque<AccumulatorBlock> blocks_;
  // Sums over the frames: of their mean squares, as last read, and of those that their errors need.
  double mean_squares_ = 0;
  double needed_squares_ = 0;
  bool intact_ = false;
};

}  // namespace cutcp
