// One queue of a device, with the buffers for one slab at a time. A device has two workers, so that
// one slab's transfers overlap the next one's sums.
#pragma once

#include <span>
#include <vector>

#include "binning/region_list.hpp"
#include "compute/device_array.hpp"
#include "engine/engine.hpp"
#include "solver/region_kernel.hpp"
#include "solver/slab_plan.hpp"

namespace cutcp {

/// One of the engine's devices, with the kernel that only maps need.
struct MapDevice {
  MapDevice(EngineDevice& device, const SolverOptions& options)
      : compute(device.compute),
        mesh(device.mesh),
        direct(device.direct),
        regions(compute, options) {}

  ComputeDevice& compute;
  DeviceMesh& mesh;
  DeviceDirectSum& direct;
  RegionKernel regions;
};

/// Aids to checking and measuring, which cost a little time.
struct Instruments {
  /// Fills device and staging memory with NaN before each slab, so that an unwritten point shows.
  bool poison = false;
  /// Runs one command at a time, on few slabs, so that no transfer hides in a kernel's time.
  bool serial = false;
  /// Queues a serial solve's sums this many times, back to back, so that the latency of a launch
  /// counts for little in the host's time.
  int launches = 1;
  Methods methods = Methods::all;
  /// Tests each built-in program before its first use. A benchmark checks every solve instead.
  bool self_test = false;
  /// Sums a map that all but cancels on a finer mesh. A benchmark keeps to the usual mesh.
  bool refines = false;
};

class Worker {
 public:
  explicit Worker(MapDevice& device);
  /// Waits for the queue, whose commands may point into this worker's memory.
  ~Worker() { queue_.drain(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  MapDevice& device() { return device_; }
  ComputeDevice& compute() { return device_.compute; }
  CommandQueue& queue() { return queue_; }
  opencl::CommandLog& log() { return queue_.log(); }

  /// Grows the buffers to these sizes, keeping all of them within the limits.
  void reserve(const BufferSizes& needed, MemoryLimits limits);

  /// Sums a slab into host memory, and waits for it. The host times one of the `launches`.
  void solve(const SolveInput& input, PlaneRange planes, std::span<std::byte> out, bool poisoned,
             int launches = 1);
  /// Starts summing a slab into the buffer that it returns. The input is free again at once.
  /// The sums wait for the commands `after`, but the upload does not.
  const cl::Buffer& start(const SolveInput& input, PlaneRange planes, bool poisoned = false,
                          const std::vector<cl::Event>& after = {});
  /// Queues the sums of the last start once more, from what it left on the device.
  void start_again(const SolveInput& input, PlaneRange planes) {
    launch_sums(input, planes, potential_.buffer());
  }
  /// Puts values that were computed elsewhere into the buffer that it returns, and waits.
  const cl::Buffer& hold(std::span<const std::byte> values, MemoryLimits limits);

  /// Host memory to solve into, which lasts until the next call.
  std::span<std::byte> staging(std::size_t bytes) { return staging_.resize(bytes); }
  /// Fills the device's buffers for a slab with NaN, and waits.
  void poison();

 private:
  void upload(const SolveInput& input, PlaneRange planes);
  void launch_regions(const SolveInput& input, PlaneRange planes, const cl::Buffer& out);
  void launch_sums(const SolveInput& input, PlaneRange planes, const cl::Buffer& out);
  void make_visible(const cl::Buffer& buffer, std::size_t bytes);

  MapDevice& device_;
  CommandQueue queue_;
  DeviceKernel sum_;
  std::string sum_options_;  // the near options that sum_ was made with
  DeviceKernel clear_;
  RegionList region_list_;
  std::vector<NeighborOffset> uploaded_neighbors_;

  DeviceArray neighbors_{compute()};
  DeviceArray first_bin_{compute()};
  DeviceArray bins_{compute()};
  DeviceArray regions_{compute()};
  DeviceArray mesh_planes_{compute()};
  DeviceArray mesh_rows_{compute()};
  DeviceArray close_points_{compute()};
  DeviceArray potential_{compute()};
  TransferBuffer staging_{compute().host_pool()};
};

/// All bits set is a NaN in either precision.
inline constexpr std::byte poison_byte{0xff};

}  // namespace cutcp
