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
    : task_(task), engine_(devices, options), last_commands_(devices.size()) {
  if (task.settings.potential == Potential::poisson_boltzmann) pb_.emplace(engine_);
  const PlaneRange all = task.lattice.planes();
  block_planes_ = cut({&all, 1}, block_thickness());
  room_ = pipeline_.room();
  for (MapDevice& device : pipeline_.devices()) make_room_for_accumulators(device.compute);
  // Refuses a lattice that leaves no room to sum even no atoms.
  plan(pipeline_.prepare(
      {}, task.lattice,
      task.settings.is_full_range() ? Settings{.cutoff = default_cutoff} : task.settings, {room_}));
  if (!pb_) pipeline_.build_for(task.settings);
  pipeline_.set_instruments({.poison = options.poison, .self_test = true, .refines = true});
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    blocks_.emplace_back(pipeline_.workers()[worker_of(block)], task, block_planes_[block]);
  }
  DeviceAccumulator::reset();
}

// One block for each worker, or for each device if the lattice is small, unless its arrays would be
// too large.
int DeviceAccumulator::block_thickness() {
  const std::uint64_t most_bytes = std::min(most_array_bytes, pipeline_.room().buffer);
  const std::uint64_t plane_bytes =
      task_.lattice.plane_points() * value_size(pipeline_.precision());
  const std::size_t blocks =
      std::clamp<std::size_t>(task_.lattice.points() / points_to_fill_a_gpu,
                              pipeline_.devices().size(), pipeline_.workers().size());
  int thickness =
      slab_thickness(task_.lattice, pipeline_.precision(), static_cast<int>(blocks), most_bytes);
  while (thickness > 1 && thickness * plane_bytes > most_bytes) thickness /= 2;
  return thickness;
}

void DeviceAccumulator::make_room_for_accumulators(ComputeDevice& device) {
  const std::uint64_t plane_bytes =
      task_.lattice.plane_points() *
      AccumulatorBlock::bytes_per_point(task_.parts, pipeline_.precision());
  std::uint64_t bytes = 0;
  std::set<std::size_t> workers;
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    if (&pipeline_.workers()[worker_of(block)].compute() != &device) continue;
    bytes += plane_bytes * block_planes_[block].count;
    workers.insert(worker_of(block));
  }
  if (bytes >= device.room().total) {
    throw InputError(fmt::format(
        "the statistics need {} on {}, where {} may be used; ask for fewer of them, raise "
        "`device_memory`, add devices or use a larger `spacing`",
        format_bytes(static_cast<double>(bytes)), full_name(device.device()),
        format_bytes(static_cast<double>(device.room().total))));
  }
  room_.total = std::min(room_.total, device.room().total - bytes);
  busy_workers_ = std::max(busy_workers_, workers.size());
}

// The room that the bins take differs from frame to frame, and so may the slabs.
DeviceAccumulator::SlabPlan DeviceAccumulator::plan(const SolveInput& input) {
  SlabPlan slabs;
  for (std::size_t block = 0; block < block_planes_.size(); ++block) {
    slabs.push_back(
        input.plan({&block_planes_[block], 1}, block_planes_.front().count, busy_workers_));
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

void DeviceAccumulator::sort_ahead(const FrameInput& frame) {
  if (!pb_)
    pipeline_.sort_ahead(frame.atoms, task_.lattice, task_.settings_in(frame.cell), *frame.ahead);
}

void DeviceAccumulator::add(const FrameInput& frame, const Callbacks& callbacks) {
  require_intact();
  const auto& [atoms, cell, radii, ahead] = frame;
  const Settings settings = task_.settings_in(cell);
  if (pb_) return add_map(pb_->solve({atoms, radii, settings}, task_.lattice, room_, callbacks));
  const SolveInput input = pipeline_.prepare(atoms, task_.lattice, settings,
                                             {room_, excluded_mark, {}, ahead}, callbacks);
  const double needed = pipeline_.expected_error(input).least_mean_square();
  if (!has_credit_for(needed)) {
    if (const std::optional<double> tolerance = pipeline_.probe(input, busy_workers_))
      return add_exactly(atoms, settings, *tolerance, callbacks);
  }
  const SlabPlan slabs = plan(input);
  use_devices([&] {
    // The blocks take turns, so that no worker idles while another works through its slabs.
    const std::size_t turns = std::ranges::max(slabs, {}, std::ranges::size).size();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      for (std::size_t block = 0; block < blocks_.size(); ++block) {
        if (turn < slabs[block].size()) start(input, block, slabs[block][turn]);
      }
    }
  });
  needed_squares_ += needed;
}

// The tolerance holds over all frames together. Asking whether a frame meets it alone makes the
// device wait, so that is left out while the frames so far have a margin for one more. The margin
// grows with them, and is read ever more rarely.
bool DeviceAccumulator::has_credit_for(double mean_square) {
  if (mean_square == 0 || needed_squares_ + mean_square <= mean_squares_) return true;
  double squares = 0;
  use_devices([&] {
    for (const AccumulatorBlock& block : blocks_) squares += block.sampled_squares();
  });
  const std::int64_t samples = task_.lattice.points() / SAMPLE_STRIDE + 1;
  constexpr int least_samples = 30;
  mean_squares_ = samples < least_samples ? 0 : squares / static_cast<double>(samples);
  return needed_squares_ + mean_square <= mean_squares_;
}

void DeviceAccumulator::add_exactly(std::span<const Atom> atoms, const Settings& settings,
                                    double tolerance, const Callbacks& callbacks) {
  Map map = pipeline_.pooled_map(task_.lattice);
  const PlaneRange all = task_.lattice.planes();
  pipeline_.stream_exactly(atoms, task_.lattice, settings, {room_, excluded_mark, tolerance},
                           {&all, 1}, into(map, callbacks), callbacks);
  add_map(map);
  needed_squares_ = HUGE_VAL;  // Where one frame cancels, each of the others is asked too.
}

void DeviceAccumulator::add_map(const Map& map) {
  const MemoryLimits limits{room_.total / busy_workers_, room_.buffer};
  const int thickness = slab_thickness(task_.lattice, map.precision(), 1, limits.total / 4);
  use_devices([&] {
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      for (const PlaneRange& slab : cut({&block_planes_[block], 1}, thickness))
        blocks_[block].add(blocks_[block].worker().hold(map.slab(slab).bytes(), limits), slab);
    }
  });
}

// A device's workers take turns, and each uploads while the other sums. Left to run together, both
// would end at the same time, and the device would idle through their next uploads.
void DeviceAccumulator::start(const SolveInput& input, std::size_t block, PlaneRange slab) {
  Worker& worker = blocks_[block].worker();
  worker.reserve(input.sizes({&slab, 1}), input.limits(busy_workers_));
  std::vector<cl::Event>& last = last_commands_[worker_of(block) % last_commands_.size()];
  last = {
      blocks_[block].add(worker.start(input, slab, pipeline_.instruments().poison, last), slab)};
}

void DeviceAccumulator::wait_for_workers() {
  for (Worker& worker : pipeline_.workers()) {
    worker.queue().finish();
    worker.log() = {};
  }
}

void DeviceAccumulator::read(PlaneRange planes, TallyParts parts, RunningStatistics& tally) {
  require_intact();
  clear(tally, task_.lattice.plane_points() * planes.count, parts);
  use_devices([&] {
    wait_for_workers();
    for (const AccumulatorBlock& block : blocks_) block.read(planes, tally);
  });
}

void DeviceAccumulator::reset() {
  mean_squares_ = needed_squares_ = 0;
  use_devices([&] {
    for (Worker& worker : pipeline_.workers()) {
      worker.queue().drain();
      worker.log() = {};
    }
    for (std::vector<cl::Event>& last : last_commands_) last.clear();
    for (AccumulatorBlock& block : blocks_) block.clear();
    wait_for_workers();
  });
}

}  // namespace cutcp
