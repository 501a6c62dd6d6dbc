// One opened device: its context, calibration, programs, memory budget and pool of host memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>

#include "compute/calibration.hpp"
#include "compute/host_pool.hpp"
#include "compute/sources.hpp"
#include "cutcp/solver.hpp"
#include "opencl/context.hpp"
#include "opencl/launch.hpp"

namespace cutcp {

/// In bytes.
struct MemoryLimits {
  std::uint64_t total = 0;
  std::uint64_t buffer = 0;
};

inline constexpr MemoryLimits unlimited{UINT64_MAX, UINT64_MAX};

inline MemoryLimits tighter(MemoryLimits a, MemoryLimits b) {
  return {std::min(a.total, b.total), std::min(a.buffer, b.buffer)};
}

/// A kernel with arguments of its own, and the work-group that it is launched in.
struct DeviceKernel {
  cl::Kernel kernel;
  opencl::WorkGroup group;
  bool has_canary = false;  ///< whether it ends with CHECK_CANARY(), of kernels/common.cl
};

class DeviceArray;

class ComputeDevice {
 public:
  /// Calibrates the device.
  ComputeDevice(const Device& device, const SolverOptions& options, bool profiles = true);
  ComputeDevice(const ComputeDevice&) = delete;
  ComputeDevice& operator=(const ComputeDevice&) = delete;

  const Device& device() const { return context_.device(); }
  opencl::Context& context() { return context_; }
  HostPool& host_pool() { return host_pool_; }
  Precision precision() const { return precision_; }
  /// Whether its queues record when each command starts and ends.
  bool profiles() const { return profiles_; }
  Instructions instructions() const { return instructions_; }
  bool uses_vendor_instructions() const { return uses_vendor_instructions_; }
  /// The Newton steps that its square root needs, alone or 16 at a time.
  int refinement_steps(bool wide) const;
  /// Whether a work-item should work on vectors of 16, as on a CPU, rather than in large groups.
  bool prefers_vectors() const { return prefers_vectors_; }

  /// The multiply-adds, or their like, that it does in a quarter of a second or less.
  double operations_per_launch() const { return operations_per_launch_; }

  /// Whether kernels write straight into the host's memory.
  bool zero_copy() const { return device().type == DeviceType::cpu; }
  /// What all buffers together may take, and what one may.
  MemoryLimits room() const { return {memory_budget_, device().max_buffer_bytes}; }
  /// For a solver that needs the room that another has taken. Unless they are small enough for what
  /// the budget leaves over, it empties all of the device's arrays.
  void release_arrays();

  /// The program of kernels/NAME.cl, with this device's arithmetic.
  opencl::ProgramSource program(const std::string& name, const std::string& defines) const;
  /// Builds the program, if that is not yet done. The work-group is the one wanted, or the largest
  /// that the kernel can have.
  DeviceKernel kernel(const opencl::ProgramSource& program, const std::string& name,
                      opencl::WorkGroup wanted);

 private:
  friend DeviceArray;

  opencl::Context context_;
  std::set<DeviceArray*> arrays_;
  HostPool host_pool_;
  SourceFiles files_;
  Precision precision_;
  bool profiles_;
  Instructions instructions_ = Instructions::portable;
  std::string build_options_;
  std::uint64_t memory_budget_;
  std::uint64_t spare_memory_;
  double operations_per_launch_ = 0;
  bool third_order_step_ = false;
  int newton_steps_ = 0;  // for the kernel that sums regions
  Calibration calibration_;
  bool prefers_vectors_ = false;
  bool uses_vendor_instructions_ = false;
};

/// A Thing for each precision, of which std::get<Thing<Real>> picks one.
template <template <class> class Thing>
using ForEachReal = std::tuple<Thing<float>, Thing<double>>;

/// Calls `work` with a zero of the precision's type, and returns its result.
template <class Work>
auto with_real(Precision precision, const Work& work) {
  return precision == Precision::float32 ? work(0.0F) : work(0.0);
}

}  // namespace cutcp
