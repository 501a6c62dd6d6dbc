#include "frames/accumulator_block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cutcp {
namespace {

constexpr int preferred_group_size = 256;

// add_frame's arguments: the slab's three, the threshold, two for the samples, and the
// accumulators.
constexpr cl_uint threshold_argument = 3;
constexpr cl_uint first_array_argument = 6;

DeviceKernel make_add_frame(ComputeDevice& device, TallyParts parts) {
  const std::string defines = fmt::format(
      " -DWITH_MEAN={:d} -DWITH_SQUARES={:d} -DWITH_MINIMUM={:d} -DWITH_MAXIMUM={:d}"
      " -DWITH_ABOVE={:d}",
      parts.mean, parts.squares, parts.minimum, parts.maximum, parts.above);
  return device.kernel(device.program("statistics", defines), "add_frame", {preferred_group_size});
}

// A float is above the result exactly if it is above `threshold`.
float round_down(double threshold) {
  constexpr float most = std::numeric_limits<float>::max();
  const auto nearest = static_cast<float>(std::clamp<double>(threshold, -most, most));
  return nearest > threshold ? std::nextafter(nearest, -most) : nearest;
}

}  // namespace

AccumulatorBlock::ValueSizes AccumulatorBlock::value_sizes(TallyParts parts, Precision precision) {
  const auto real_if = [&](bool kept) { return kept ? value_size(precision) : 0; };
  ValueSizes sizes{};
  sizes[count] = sizeof(cl_uint);
  sizes[mean] = sizes[mean_lost] = real_if(parts.mean);
  sizes[squares] = sizes[squares_lost] = real_if(parts.squares);
  sizes[minimum] = real_if(parts.minimum);
  sizes[maximum] = real_if(parts.maximum);
  sizes[above] = parts.above ? sizeof(cl_uint) : 0;
  return sizes;
}

std::size_t AccumulatorBlock::bytes_per_point(TallyParts parts, Precision precision) {
  const ValueSizes sizes = value_sizes(parts, precision);
  return std::reduce(sizes.begin(), sizes.end());
}

AccumulatorBlock::AccumulatorBlock(Worker& worker, const StatisticsTask& task, PlaneRange planes)
    : worker_(worker),
      planes_(planes),
      plane_points_(task.lattice.plane_points()),
      value_sizes_(value_sizes(task.parts, worker.compute().precision())),
      sample_bytes_((points_in(planes.count) / SAMPLE_STRIDE + 2) *
                    value_size(worker.compute().precision())),
      samples_(worker.compute().context().buffer(sample_bytes_)),
      add_frame_(make_add_frame(worker.compute(), task.parts)) {
  opencl::set_arguments(add_frame_.kernel, threshold_argument + 1,
                        static_cast<cl_uint>(points_in(planes.first) % SAMPLE_STRIDE), samples_);
  if (worker.compute().precision() == Precision::float32) {
    opencl::set_arguments(add_frame_.kernel, threshold_argument, round_down(task.threshold));
  } else {
    opencl::set_arguments(add_frame_.kernel, threshold_argument, task.threshold);
  }
  for (cl_uint array = 0; array < arrays; ++array) {
    const std::size_t bytes = value_sizes_[array] * points_in(planes.count);
    if (bytes > 0) buffers_[array] = worker.compute().context().buffer(bytes);
    opencl::set_arguments(add_frame_.kernel, first_array_argument + array, buffers_[array]);
  }
}

void AccumulatorBlock::clear() {
  worker_.log().kernels.events.push_back(worker_.queue().fill(samples_, sample_bytes_, 0));
  for (std::size_t array = 0; array < arrays; ++array) {
    const std::size_t bytes = value_sizes_[array] * points_in(planes_.count);
    if (bytes > 0)
      worker_.log().kernels.events.push_back(worker_.queue().fill(buffers_[array], bytes, 0));
  }
}

cl::Event AccumulatorBlock::add(const cl::Buffer& potential, PlaneRange slab) {
  const std::size_t points = points_in(slab.count);
  opencl::set_arguments(add_frame_.kernel, 0, potential, static_cast<cl_uint>(points),
                        static_cast<cl_uint>(points_in(slab.first - planes_.first)));
  worker_.queue().launch(add_frame_, {points}, 0);
  worker_.queue().flush();
  return worker_.log().kernels.events.back();
}

double AccumulatorBlock::sampled_squares() const {
  return with_real(worker_.compute().precision(), [&]<class Real>(Real) {
    std::vector<Real> sums(sample_bytes_ / sizeof(Real));
    worker_.queue().download(samples_, std::as_writable_bytes(std::span(sums)));
    worker_.queue().finish();
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  });
}

void AccumulatorBlock::read(PlaneRange planes, RunningStatistics& tally) const {
  const int first = std::max(planes.first, planes_.first);
  const int end = std::min(planes.end(), planes_.end());
  if (first >= end) return;
  const Overlap overlap{.from = points_in(first - planes_.first),
                        .to = points_in(first - planes.first),
                        .points = points_in(end - first)};
  read_counts(count, overlap, tally.count);
  read_counts(above, overlap, tally.above);
  if (worker_.compute().precision() == Precision::float32) {
    read_reals<float>(overlap, tally);
  } else {
    read_reals<double>(overlap, tally);
  }
}

void AccumulatorBlock::download(Array array, Overlap overlap, void* out) const {
  const std::size_t size = value_sizes_[array];
  CHECK_ERROR("clEnqueueReadBuffer",
              worker_.queue().handle().enqueueReadBuffer(
                  buffers_[array], CL_TRUE, size * overlap.from, size * overlap.points, out));
}

void AccumulatorBlock::read_counts(Array array, Overlap overlap,
                                   std::vector<std::uint32_t>& out) const {
  if (!out.empty()) download(array, overlap, &out[overlap.to]);
}

// The tally starts at 0, so a sum and what rounding dropped from it can both be added in.
template <class Real>
void AccumulatorBlock::read_reals(Overlap overlap, RunningStatistics& tally) const {
  std::vector<Real> values(overlap.points);
  const auto add_to = [&](std::vector<double>& out, Array array) {
    if (out.empty()) return;
    download(array, overlap, values.data());
    for (std::size_t i = 0; i < values.size(); ++i) out[overlap.to + i] += values[i];
  };
  add_to(tally.mean, mean);
  add_to(tally.mean, mean_lost);
  add_to(tally.squares, squares);
  add_to(tally.squares, squares_lost);
  add_to(tally.minimum, minimum);
  add_to(tally.maximum, maximum);
}

}  // namespace cutcp
