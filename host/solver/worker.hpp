// One queue of a device, with the buffers for one slab at a time. A device has two workers, so that
// one slab's transfers overlap the next one's sums.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "binning/region_list.hpp"
#include "solver/engine.hpp"
#include "solver/slab_plan.hpp"
#include "support/side_thread.hpp"

namespace cutcp {

/// One solve's input, ready for the devices.
struct SolveInput {
  const CellGrid& grid;
  const Bins& bins;
  Precision precision;
  Settings settings;  ///< of the sum over pairs: for the full range, the cutoff is the split
  MemoryLimits room;  ///< on each device, beside the mesh
  const MeshInput* mesh = nullptr;
  Errand mesh_start;  ///< it reads the atoms; once it is over, the devices have the mesh in their
                      ///< queues
  double excluded_value = 0;

  /// For each of this many workers of a device.
  MemoryLimits limits(std::size_t workers) const { return {room.total / workers, room.buffer}; }
  std::size_t row_bytes() const {
    return mesh == nullptr ? 0 : cutcp::row_bytes(mesh->layout(), grid.lattice(), precision);
  }
  BufferSizes sizes(std::span<const PlaneRange> slabs) const {
    return buffer_sizes(grid, bins, precision, slabs, row_bytes());
  }
  std::vector<PlaneRange> plan(std::span<const PlaneRange> ranges, int thickness,
                               std::size_t workers) const {
    return plan_slabs(grid, bins, precision, ranges, thickness, limits(workers), row_bytes());
  }
};

/// Aids to checking and measuring, which cost a little time.
struct Instruments {
  /// Fills device and staging memory with NaN before each slab, so that an unwritten point shows.
  bool poison = false;
  /// Runs one command at a time, and times the kernels by the host's clock as well.
  bool serial = false;
};

class Worker {
 public:
  explicit Worker(Engine& engine);
  /// Waits for the queue, whose commands may point into this worker's memory.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  Engine& engine() { return engine_; }
  const cl::CommandQueue& queue() const { return queue_; }
  SideThread& thread() { return thread_; }
  opencl::CommandLog& log() { return log_; }

  /// Grows the buffers to these sizes, keeping all of them within the limits.
  void reserve(const BufferSizes& needed, const MemoryLimits& limits);

  /// Sums a slab into host memory, and waits for it.
  void solve(const SolveInput& input, PlaneRange planes, std::span<std::byte> out,
             Instruments instruments);
  /// Starts summing a slab into the buffer that it returns. The input is free again at once.
  const cl::Buffer& start(const SolveInput& input, PlaneRange planes);
  /// Queues the sums of the last start once more, from what it left on the device.
  void start_again(const SolveInput& input, PlaneRange planes) {
    launch_sums(input, planes, potential());
  }

  /// Host memory to solve into, which lasts until the next call.
  std::span<std::byte> staging(std::size_t bytes);
  /// Fills the device's buffer for a slab with NaN, if there is one, and waits.
  void poison();
  void finish() const;

 private:
  const cl::Buffer& potential();
  void upload(const SolveInput& input, PlaneRange planes);
  void launch_sums(const SolveInput& input, PlaneRange planes, const cl::Buffer& out);
  void download(const cl::Buffer& from, std::span<std::byte> out);

  Engine& engine_;
  cl::CommandQueue queue_;
  cl::Kernel sum_;
  std::string sum_options_;  // the engine's near options when sum_ was made
  cl::Kernel clear_;
  opencl::WorkGroup clear_group_;
  SideThread thread_;
  RegionList region_list_;
  std::vector<NeighborOffset> uploaded_neighbors_;
  opencl::CommandLog log_;

  BufferSizes sizes_;
  cl::Buffer neighbors_;
  cl::Buffer first_bin_;
  cl::Buffer bins_;
  cl::Buffer regions_;
  cl::Buffer rows_;
  cl::Buffer potential_;  // made on first use: a CPU usually needs none
  std::shared_ptr<std::byte> staging_;
  std::size_t staging_bytes_ = 0;
};

/// All bits set is a NaN in either precision.
inline constexpr std::byte poison_byte{0xff};

}  // namespace cutcp
