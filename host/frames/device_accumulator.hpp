// Statistics that stay on the devices. The lattice is cut into blocks, which are dealt out to the
// workers once and for all. A worker has at most one slab queued, and while the host waits to
// refill one worker of a device, the other keeps it busy.
#pragma once

#include <deque>

#include "frames/block.hpp"
#include "solver/pipeline.hpp"

namespace cutcp {

class DeviceAccumulator : public Accumulator {
 public:
  DeviceAccumulator(const StatisticsTask& task, const std::vector<Device>& devices,
                    const SolverOptions& options);

  void add(std::span<const Atom> atoms) override;
  void read(PlaneRange planes, TallyParts parts, Tally& tally) override;
  void reset() override;

 private:
  /// For each block, the slabs in which a frame is summed.
  using SlabPlan = std::vector<std::vector<PlaneRange>>;

  std::size_t worker_of(std::size_t block) { return block % pipeline_.workers().size(); }
  int block_thickness();
  MemoryLimits room_beside_accumulators(Engine& engine);
  SlabPlan plan(const Bins& bins);
  void start(const SolveInput& input, std::size_t block, PlaneRange slab);
  void wait_for_workers();
  void require_intact() const;
  template <class Work>
  void use_devices(const Work& work);

  StatisticsTask task_;
  CellGrid grid_;  // before the pipeline, whose queues may still read it
  Pipeline pipeline_;
  std::vector<PlaneRange> block_planes_;
  std::vector<MemoryLimits> worker_limits_;
  std::deque<Block> blocks_;
  bool intact_ = false;
};

}  // namespace cutcp
