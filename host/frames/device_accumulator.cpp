#include "frames/device_accumulator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cutcp/error.hpp"
#include "support/figures.hpp"

namespace cutcp {
namespace {

// One launch of add_frame then stays well short of a display's watchdog.
constexpr std::uint64_t most_array_bytes = std::uint64_t{256} << 20;

}  // namespace

DeviceAccumulator::DeviceAccumulator(const StatisticsTask& task, const std::vector<Device>& devices,
                                     const SolverOptions& options)
    : task_(task), grid_(task.lattice, task.settings), pipeline_(devices, options) {
  const PlaneRange all = task.lattice.planes();
  block_planes_ = cut({&all, 1}, block_thickness());
  for (Worker& worker : pipeline_.workers()) {
    worker_limits_.push_back(room_beside_accumulators(worker.engine()));
  }
  plan(pipeline_.sort({}, grid_));  // Refuses a lattice that leaves no room to sum even no atoms.
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    blocks_.emplace_back(pipeline_.workers()[worker_of(block)], task, block_planes_[block]);
  }
  DeviceAccumulator::reset();
}

// One block for each worker, unless its arrays would be too large.
int DeviceAccumulator::block_thickness() {
  std::uint64_t most_bytes = most_array_bytes;
  for (const Engine& engine : pipeline_.engines()) {
    most_bytes = std::min(most_bytes, engine.device().max_buffer_bytes);
  }
  const std::uint64_t plane_bytes =
      task_.lattice.plane_points() * value_size(pipeline_.precision());
  int thickness = slab_thickness(task_.lattice, pipeline_.precision(),
                                 static_cast<int>(pipeline_.workers().size()), most_bytes);
  while (thickness > 1 && thickness * plane_bytes > most_bytes) thickness /= 2;
  return thickness;
}

// What each busy worker of a device may use to sum a frame.
MemoryLimits DeviceAccumulator::room_beside_accumulators(Engine& engine) {
  const std::uint64_t plane_bytes =
      task_.lattice.plane_points() * Block::bytes_per_point(task_.parts, pipeline_.precision());
  std::uint64_t bytes = 0;
  std::set<std::size_t> workers;
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    if (&pipeline_.workers()[worker_of(block)].engine() != &engine) continue;
    bytes += plane_bytes * block_planes_[block].count;
    workers.insert(worker_of(block));
  }
  if (bytes >= engine.memory_budget()) {
    throw InputError(fmt::format(
        "the statistics need {} on {}, where {} may be used; ask for fewer of them, raise "
        "`device_memory`, add devices or use a larger `spacing`",
        format_bytes(static_cast<double>(bytes)), engine.device().name,
        format_bytes(static_cast<double>(engine.memory_budget()))));
  }
  return {.total = (engine.memory_budget() - bytes) / std::max<std::size_t>(workers.size(), 1),
          .buffer = engine.device().max_buffer_bytes};
}

// The room that the bins take differs from frame to frame, and so may the slabs.
DeviceAccumulator::SlabPlan DeviceAccumulator::plan(const Bins& bins) {
  SlabPlan slabs;
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    slabs.push_back(plan_slabs(grid_, bins, pipeline_.precision(), {&block_planes_[block], 1},
                               block_planes_.front().count, worker_limits_[worker_of(block)]));
  }
  return slabs;
}

// Work that fails half-way may leave a frame in some blocks and not in others.
template <class Work>
void DeviceAccumulator::use_devices(const Work& work) {
  intact_ = false;
  work();
  intact_ = true;
}

void DeviceAccumulator::require_intact() const {
  if (!intact_) throw SystemError("the statistics were lost when a device failed; reset them");
}

void DeviceAccumulator::add(std::span<const Atom> atoms) {
  require_intact();
  const SolveInput input{grid_, pipeline_.sort(atoms, grid_), task_.settings, excluded_mark};
  const SlabPlan slabs = plan(input.bins);
  use_devices([&] {
    // The blocks take turns, so that no worker idles while another works through its slabs.
    const std::size_t turns = std::ranges::max(slabs, {}, std::ranges::size).size();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      for (std::size_t block = 0; block < blocks_.size(); ++block) {
        if (turn < slabs[block].size()) start(input, block, slabs[block][turn]);
      }
    }
  });
}

void DeviceAccumulator::start(const SolveInput& input, std::size_t block, PlaneRange slab) {
  const std::size_t worker = worker_of(block);
  pipeline_.workers()[worker].reserve(
      buffer_sizes(grid_, input.bins, pipeline_.precision(), {&slab, 1}), worker_limits_[worker]);
  blocks_[block].add(input, slab);
}

// clFinish need not report a command that failed; its event does.
void DeviceAccumulator::wait_for_workers() {
  for (Worker& worker : pipeline_.workers()) {
    for (const cl::Event& event : worker.log().kernels)
      CHECK_ERROR("clWaitForEvents", event.wait());
    worker.log() = {};
  }
}

void DeviceAccumulator::read(PlaneRange planes, TallyParts parts, Tally& tally) {
  require_intact();
  tally.clear(task_.lattice.plane_points() * planes.count, parts);
  use_devices([&] {
    wait_for_workers();
    for (const Block& block : blocks_) block.read(planes, tally);
  });
}

void DeviceAccumulator::reset() {
  use_devices([&] {
    for (Worker& worker : pipeline_.workers()) {
      worker.finish();
      worker.log() = {};
    }
    for (Block& block : blocks_) block.clear();
    wait_for_workers();
  });
}

}  // namespace cutcp
