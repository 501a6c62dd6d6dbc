#include "points/summer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "opencl/launch.hpp"
#include "opencl/quirks.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"

namespace cutcp {
namespace {

constexpr std::size_t most_targets_per_launch = std::size_t{1} << 20;
constexpr std::size_t reals_per_total = 8;

// Mirrors Launch in points.cl.
struct Launch {
  cl_uint targets, parts, first_block, end_block;
};

// How many blocks all targets of a launch may take together: a few milliseconds' worth on most
// devices. The dearest terms on the slowest device then still end well before a display's watchdog.
std::size_t blocks_per_launch(const Device& device, Precision precision) {
  const std::size_t clocks = std::size_t{1} << (precision == Precision::float32 ? 22 : 19);
  return clocks * device.compute_units * opencl::roots_per_unit(device) / block_sources;
}

template <class Real>
void add_parts(const std::vector<std::byte>& totals, std::span<PassSum> sums) {
  std::array<Real, reals_per_total> total{};
  for (std::size_t slot = 0; slot < totals.size() / sizeof total; ++slot) {
    std::memcpy(total.data(), &totals[slot * sizeof total], sizeof total);
    PassSum& sum = sums[slot % sums.size()];
    for (int axis = 0; axis < 3; ++axis) sum.field[axis] += double{total[axis]} + total[4 + axis];
    sum.potential += double{total[3]} + total[7];
  }
}

}  // namespace

// One device's share of a pass. It takes its targets in batches, and each batch in launches.
class Summer::Share {
 public:
  Share(const Summer& summer, Opened& device, const Pass& pass)
      : device_(device),
        pass_(pass),
        callbacks_(summer.callbacks_),
        precision_(summer.precision_),
        parts_(summer.parts_for(pass)),
        target_bytes_(pass.targets.bytes().size() / pass.target_count),
        total_bytes_(parts_ * reals_per_total * value_size(precision_)),
        kernel_(device.engine.context().kernel(device.program, pass.kernel)) {
    const int limit = device.engine.context().max_work_group(kernel_);
    if (summer.work_group_ > limit) {
      throw InputError(fmt::format("`work_group` can be at most {} for points on {}", limit,
                                   full_name(device.engine.device())));
    }
    const int usual = summer.width_ > 1 ? 1 : std::min(128, limit);
    group_.size = summer.work_group_ > 0 ? summer.work_group_ : usual;
  }

  /// Returns the kernels' seconds.
  double run(std::size_t first, std::span<PassSum> sums) {
    const std::size_t batch = std::min(largest_batch(), sums.size());
    std::vector sizes{batch * total_bytes_, batch * target_bytes_};
    for (const Words* source : pass_.sources) sizes.push_back(source->bytes().size());
    reserve(sizes);
    for (std::size_t n = 0; n < pass_.sources.size(); ++n) upload(2 + n, pass_.sources[n]->bytes());

    for (std::size_t done = 0; done < sums.size(); done += batch) {
      const std::span some = sums.subspan(done, std::min(batch, sums.size() - done));
      upload(1, pass_.targets.bytes().subspan((first + done) * target_bytes_,
                                              some.size() * target_bytes_));
      launch_all(some.size());
      download(some);
    }
    return opencl::busy_seconds(launches_);
  }

 private:
  std::size_t largest_batch() const {
    const Device& device = device_.engine.device();
    const std::uint64_t budget = device_.engine.room().total;
    const std::uint64_t each = target_bytes_ + total_bytes_;
    std::uint64_t sources = 0;
    for (const Words* source : pass_.sources) sources += source->bytes().size();
    const std::uint64_t room = std::min(budget, device.max_buffer_bytes);
    if (const std::uint64_t least = sources + pass_.targets_per_item * each; least > room) {
      throw InputError(fmt::format(
          "the atoms need {} of device memory, where {} may be used; raise `device_memory`, or "
          "use another `device`",
          format_bytes(static_cast<double>(least)), format_bytes(static_cast<double>(room))));
    }
    const std::size_t targets =
        std::min<std::uint64_t>({most_targets_per_launch, std::min(budget - sources, room) / each,
                                 blocks_per_launch(device, precision_) / parts_ / 16});
    return std::max<std::size_t>(targets / pass_.targets_per_item, 1) * pass_.targets_per_item;
  }

  // Buffers only grow, so that frames share them, until they would outgrow the budget together.
  void reserve(const std::vector<std::size_t>& sizes) {
    std::vector<Reserved>& buffers = device_.buffers;
    buffers.resize(std::max(buffers.size(), sizes.size()));
    std::uint64_t total = 0;
    for (std::size_t n = 0; n < buffers.size(); ++n) {
      total += std::max(buffers[n].bytes, n < sizes.size() ? sizes[n] : 0);
    }
    if (total > device_.engine.room().total) buffers.assign(sizes.size(), {});
    for (std::size_t n = 0; n < sizes.size(); ++n) {
      if (buffers[n].bytes < sizes[n]) {
        buffers[n] = {};
        buffers[n] = {device_.engine.context().buffer(sizes[n]), sizes[n]};
      }
      opencl::set_arguments(kernel_, n + 1, buffers[n].buffer);
    }
  }

  void upload(std::size_t index, std::span<const std::byte> bytes) {
    CHECK_ERROR("clEnqueueWriteBuffer",
                device_.queue.enqueueWriteBuffer(device_.buffers[index].buffer, CL_TRUE, 0,
                                                 bytes.size(), bytes.data()));
  }

  void launch_all(std::size_t targets) {
    const Device& device = device_.engine.device();
    // With 64 blocks, a work-item's loops make about 41,000 turns.
    const std::size_t most_steps = opencl::cuts_long_loops(device) ? 64 : 1024;
    const std::size_t stride =
        parts_ * std::clamp<std::size_t>(blocks_per_launch(device, precision_) / targets / parts_,
                                         1, most_steps);
    // Work-items with several targets share their blocks, so a work-group must lie in one part.
    const std::size_t items =
        rounded_up(targets / pass_.targets_per_item, pass_.targets_per_item > 1 ? group_.size : 1);
    for (std::size_t first = 0; first < pass_.blocks; first += stride) {
      // One launch stays queued behind the running one, and a cancellation waits for no more.
      if (launches_.size() >= 2) CHECK_ERROR("clWaitForEvents", launches_.end()[-2].wait());
      stop_if_cancelled(callbacks_);
      opencl::set_arguments(kernel_, 0,
                            Launch{cl_uint(targets), cl_uint(parts_), cl_uint(first),
                                   cl_uint(std::min(first + stride, pass_.blocks))});
      launches_.push_back(opencl::launch(device_.queue, kernel_, {items * parts_}, group_));
      CHECK_ERROR("clFlush", device_.queue.flush());
    }
  }

  void download(std::span<PassSum> sums) {
    std::vector<std::byte> totals(sums.size() * total_bytes_);
    CHECK_ERROR("clEnqueueReadBuffer",
                device_.queue.enqueueReadBuffer(device_.buffers[0].buffer, CL_TRUE, 0,
                                                totals.size(), totals.data()));
    (precision_ == Precision::float32 ? add_parts<float> : add_parts<double>)(totals, sums);
  }

  Opened& device_;
  const Pass& pass_;
  const Callbacks& callbacks_;
  Precision precision_;
  std::size_t parts_;
  std::size_t target_bytes_;  // these two are for one target
  std::size_t total_bytes_;
  cl::Kernel kernel_;
  opencl::WorkGroup group_;
  std::vector<cl::Event> launches_;
};

Summer::Summer(const std::vector<Device>& devices, const SolverOptions& options)
    : precision_(options.precision), work_group_(options.work_group) {
  if (devices.empty()) throw InputError("a solver needs a device, or the reference kernel");
  // All devices read the same packets. What was tuned for maps means nothing here.
  SolverOptions shared = options;
  shared.kernel = resolve(options.kernel, devices.front());
  shared.work_group = 0;
  shared.parameters.clear();
  if (shared.kernel != Kernel::tiled && shared.kernel != Kernel::vector) {
    throw InputError("at points, `kernel` can be auto, tiled, vector or reference");
  }
  if (shared.kernel == Kernel::vector) width_ = 16;
  for (const Device& device : devices) devices_.emplace_back(device, shared);
}

void Summer::begin(const std::string& defines, const Callbacks& callbacks) {
  for (Opened& device : devices_) {
    device.program = device.engine.program(
        "points", fmt::format(" -DWIDTH={} -DBLOCK_SOURCES={}{}", width_, block_sources, defines));
  }
  callbacks_ = callbacks;
  kernel_seconds_ = 0;
}

// The parts decide the order of the sums, so they must not depend on how the targets are shared.
std::size_t Summer::parts_for(const Pass& pass) const {
  const std::size_t items_to_fill = width_ > 1 ? 1 << 9 : 1 << 18;
  constexpr std::size_t most_parts = 1024;
  return std::clamp<std::size_t>(items_to_fill * pass.targets_per_item / pass.target_count, 1,
                                 std::min(pass.blocks, most_parts));
}

std::vector<PassSum> Summer::run(const Pass& pass) {
  std::vector<PassSum> sums(pass.target_count);
  if (sums.empty() || pass.blocks == 0) return sums;
  const std::size_t each =
      rounded_up((sums.size() + devices_.size() - 1) / devices_.size(), pass.targets_per_item);
  std::vector<std::future<double>> shares;
  for (std::size_t first = 0; first < sums.size(); first += each) {
    shares.push_back(
        std::async(first == 0 ? std::launch::deferred : std::launch::async, [&, first] {
          return Share(*this, devices_[first / each], pass)
              .run(first, std::span(sums).subspan(first, std::min(each, sums.size() - first)));
        }));
  }
  double longest = 0;
  for (std::future<double>& share : shares) longest = std::max(longest, share.get());
  kernel_seconds_ += longest;
  return sums;
}

}  // namespace cutcp
