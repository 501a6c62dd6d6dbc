#include "compute/command_queue.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"

namespace cutcp {

CommandQueue::CommandQueue(ComputeDevice& device)
    : device_(device),
      queue_(device.context().queue(device.profiles())),
      most_operations_(device.operations_per_launch()) {}

CommandQueue::~CommandQueue() {
  drain();
}

void CommandQueue::upload(const cl::Buffer& to, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  cl::Event event;
  CHECK_ERROR("clEnqueueWriteBuffer", queue_.enqueueWriteBuffer(to, CL_FALSE, 0, bytes.size(),
                                                                bytes.data(), nullptr, &event));
  log_.uploads.events.push_back(last_ = last_upload_ = event);
}

void CommandQueue::download(const cl::Buffer& from, std::span<std::byte> bytes) {
  cl::Event event;
  CHECK_ERROR("clEnqueueReadBuffer", queue_.enqueueReadBuffer(from, CL_FALSE, 0, bytes.size(),
                                                              bytes.data(), nullptr, &event));
  log_.downloads.events.push_back(last_ = event);
}

void CommandQueue::copy(const cl::Buffer& from, const cl::Buffer& to, std::size_t bytes) {
  cl::Event event;
  CHECK_ERROR("clEnqueueCopyBuffer",
              queue_.enqueueCopyBuffer(from, to, 0, 0, bytes, nullptr, &event));
  last_ = event;
}

cl::Event CommandQueue::fill(const cl::Buffer& buffer, std::size_t bytes, cl_uint word) {
  cl::Event event;
  CHECK_ERROR("clEnqueueFillBuffer",
              queue_.enqueueFillBuffer(buffer, word, 0, bytes, nullptr, &event));
  return last_ = event;
}

void CommandQueue::launch(DeviceKernel& kernel, opencl::WorkItems items, double operations) {
  if (kernel.has_canary && opencl::cuts_long_loops(device_.device())) {
    return launch_with_canary(kernel, items);
  }
  log_.kernels.events.push_back(last_ = opencl::launch(queue_, kernel.kernel, items, kernel.group));
  operations_since_mark_ += operations;
  if (operations_since_mark_ < most_operations_ / 2) return;
  flush();
  operations_since_mark_ = 0;
  const cl::Event earlier = std::exchange(mark_, log_.kernels.events.back());
  if (earlier() != nullptr) CHECK_ERROR("clWaitForEvents", earlier.wait());
}

// The host's side of kernels/common.cl.
void CommandQueue::launch_with_canary(DeviceKernel& kernel, opencl::WorkItems items) {
  std::array<cl_uint, 2> words{3, 0};
  const cl::Buffer canary =
      device_.context().buffer(sizeof words, CL_MEM_COPY_HOST_PTR, words.data());
  cl_uint parameters = 0;
  CHECK_ERROR("clGetKernelInfo", kernel.kernel.getInfo(CL_KERNEL_NUM_ARGS, &parameters));
  opencl::set_arguments(kernel.kernel, parameters - 1, canary);
  log_.kernels.events.push_back(opencl::launch(queue_, kernel.kernel, items, kernel.group));
  CHECK_ERROR("clEnqueueReadBuffer",
              queue_.enqueueReadBuffer(canary, CL_TRUE, 0, sizeof words, words.data()));
  if (words[1] == 0) return;
  throw SystemError(full_name(device_.device()) +
                    " cuts long loops short, and cannot sum this many atoms at once; use "
                    "`kernel` tiled, a smaller `cutoff` or another `device`");
}

void CommandQueue::launch_in_parts(DeviceKernel& kernel, opencl::WorkItems items, double operations,
                                   const std::function<void(double)>& launched) {
  const auto count = static_cast<double>(items.count);
  const auto affordable =
      static_cast<std::size_t>(std::min(count * most_operations_ / (operations + 1), count));
  const std::size_t part =
      opencl::global_size({std::max<std::size_t>(affordable, 1)}, kernel.group);
  for (std::size_t first = 0; first < items.count; first += part) {
    const std::size_t end = std::min(first + part, items.count);
    const double share = operations * static_cast<double>(end - first) / count;
    opencl::set_arguments(kernel.kernel, 0, std::array{cl_uint(first), cl_uint(end)});
    launch(kernel, {end - first}, share);
    if (launched) launched(share);
  }
}

void CommandQueue::wait_on_device(const std::vector<cl::Event>& events) {
  if (events.empty()) return;
  CHECK_ERROR("clEnqueueBarrierWithWaitList", queue_.enqueueBarrierWithWaitList(&events));
}

void CommandQueue::flush() {
  CHECK_ERROR("clFlush", queue_.flush());
}

void CommandQueue::wait_for_uploads() {
  const cl::Event last = std::exchange(last_upload_, {});
  if (last() != nullptr) CHECK_ERROR("clWaitForEvents", last.wait());
}

void CommandQueue::wait_for_kernels() {
  const std::vector<cl::Event>& kernels = log_.kernels.events;
  if (!kernels.empty()) CHECK_ERROR("clWaitForEvents", kernels.back().wait());
}

// rusticl 22's clFinish does not wait for commands that were already flushed.
void CommandQueue::drain() noexcept {
  queue_.finish();
  if (last_() != nullptr) last_.wait();
}

void CommandQueue::finish() {
  CHECK_ERROR("clFinish", queue_.finish());
  const cl::Event last = std::exchange(last_, {});
  if (last() != nullptr) CHECK_ERROR("clWaitForEvents", last.wait());
  // clFinish need not report a kernel that failed; its event does.
  if (!log_.kernels.events.empty())
    CHECK_ERROR("clWaitForEvents", cl::Event::waitForEvents(log_.kernels.events));
}

}  // namespace cutcp
