// An in-order queue that logs its commands, and keeps a GPU's watchdog from ending them.
//
// A watchdog resets a GPU that spends a few seconds on one launch. Intel's also counts the time
// that a launch waits in the queue. So long work is cut into short launches, and few are in flight.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/compute_device.hpp"

namespace cutcp {

class CommandQueue {
 public:
  explicit CommandQueue(ComputeDevice& device);
  /// Waits for the commands, which may point into their owner's memory.
  ~CommandQueue();
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  const cl::CommandQueue& handle() const { return queue_; }
  /// The commands since it was last cleared.
  opencl::CommandLog& log() { return log_; }

  /// These two return at once. The host's memory must stay as it is until the command has ended.
  void upload(const cl::Buffer& to, std::span<const std::byte> bytes);
  void download(const cl::Buffer& from, std::span<std::byte> bytes);
  void copy(const cl::Buffer& from, const cl::Buffer& to, std::size_t bytes);
  /// Sets each 32-bit word.
  cl::Event fill(const cl::Buffer& buffer, std::size_t bytes, cl_uint word);

  /// `operations` is an estimate of the launch's work. It may wait for earlier launches.
  void launch(DeviceKernel& kernel, opencl::WorkItems items, double operations);
  /// For a kernel whose first parameter is a uint2: its first work-item, and one past its last.
  /// `launched` gets the operations of each part, and may throw to stop the rest.
  void launch_in_parts(DeviceKernel& kernel, opencl::WorkItems items, double operations,
                       const std::function<void(double operations)>& launched = {});

  /// Later commands wait for these, of other queues.
  void wait_on_device(const std::vector<cl::Event>& events);
  void flush();
  void wait_for_uploads();
  void wait_for_kernels();
  /// Waits for all commands. Throws SystemError if a kernel of the log failed.
  void finish();
  /// The same, for a caller that is already failing.
  void drain() noexcept;

 private:
  void launch_with_canary(DeviceKernel& kernel, opencl::WorkItems items);

  ComputeDevice& device_;
  cl::CommandQueue queue_;
  opencl::CommandLog log_;
  cl::Event last_;
  cl::Event last_upload_;
  double most_operations_;
  cl::Event mark_;  // a launch that must end before much more is queued
  double operations_since_mark_ = 0;
};

}  // namespace cutcp
