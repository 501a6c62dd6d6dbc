#include "frames/block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cutcp {
namespace {

constexpr int preferred_group_size = 256;

// add_frame's arguments: the slab's three, the threshold, then the accumulators.
constexpr cl_uint threshold_argument = 3;
constexpr cl_uint first_array_argument = 4;

cl::Kernel make_add_frame(Engine& engine, TallyParts parts) {
  const std::string defines = fmt::format(
      " -DWITH_MEAN={:d} -DWITH_SQUARES={:d} -DWITH_MINIMUM={:d} -DWITH_MAXIMUM={:d}"
      " -DWITH_ABOVE={:d}",
      parts.mean, parts.squares, parts.minimum, parts.maximum, parts.above);
  return engine.context().kernel(engine.program("statistics", defines), "add_frame");
}

// A float is above the result exactly if it is above `threshold`.
float round_down(double threshold) {
  constexpr float most = std::numeric_limits<float>::max();
  const auto nearest = static_cast<float>(std::clamp<double>(threshold, -most, most));
  return nearest > threshold ? std::nextafter(nearest, -most) : nearest;
}

}  // namespace

Block::ValueSizes Block::value_sizes(TallyParts parts, Precision precision) {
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

std::size_t Block::bytes_per_point(TallyParts parts, Precision precision) {
  const ValueSizes sizes = value_sizes(parts, precision);
  return std::reduce(sizes.begin(), sizes.end());
}

Block::Block(Worker& worker, const StatisticsTask& task, PlaneRange planes)
    : worker_(worker),
      planes_(planes),
      plane_points_(task.lattice.plane_points()),
      value_sizes_(value_sizes(task.parts, worker.engine().precision())),
      add_frame_(make_add_frame(worker.engine(), task.parts)),
      group_{std::min(preferred_group_size, worker.engine().context().max_work_group(add_frame_))} {
  if (worker.engine().precision() == Precision::float32) {
    opencl::set_arguments(add_frame_, threshold_argument, round_down(task.threshold));
  } else {
    opencl::set_arguments(add_frame_, threshold_argument, task.threshold);
  }
  for (cl_uint array = 0; array < arrays; ++array) {
    const std::size_t bytes = value_sizes_[array] * points_in(planes.count);
    if (bytes > 0) buffers_[array] = worker.engine().context().buffer(bytes);
    opencl::set_arguments(add_frame_, first_array_argument + array, buffers_[array]);
  }
}

void Block::clear() {
  for (std::size_t array = 0; array < arrays; ++array) {
    const std::size_t bytes = value_sizes_[array] * points_in(planes_.count);
    if (bytes == 0) continue;
    cl::Event filled;
    CHECK_ERROR(
        "clEnqueueFillBuffer",
        worker_.queue().enqueueFillBuffer(buffers_[array], cl_uint{0}, 0, bytes, nullptr, &filled));
    worker_.log().kernels.push_back(filled);
  }
}

void Block::add(const SolveInput& input, PlaneRange slab) {
  const cl::Buffer& potential = worker_.start(input, slab);
  const std::size_t points = points_in(slab.count);
  opencl::set_arguments(add_frame_, 0, potential, static_cast<cl_uint>(points),
                        static_cast<cl_uint>(points_in(slab.first - planes_.first)));
  worker_.log().kernels.push_back(opencl::launch(worker_.queue(), add_frame_, {points}, group_));
  CHECK_ERROR("clFlush", worker_.queue().flush());
}

void Block::read(PlaneRange planes, Tally& tally) const {
  const int first = std::max(planes.first, planes_.first);
  const int end = std::min(planes.end(), planes_.end());
  if (first >= end) return;
  const Overlap overlap{.from = points_in(first - planes_.first),
                        .to = points_in(first - planes.first),
                        .points = points_in(end - first)};
  read_counts(count, overlap, tally.count);
  read_counts(above, overlap, tally.above);
  if (worker_.engine().precision() == Precision::float32) {
    read_reals<float>(overlap, tally);
  } else {
    read_reals<double>(overlap, tally);
  }
}

void Block::download(Array array, Overlap overlap, void* out) const {
  const std::size_t size = value_sizes_[array];
  CHECK_ERROR("clEnqueueReadBuffer",
              worker_.queue().enqueueReadBuffer(buffers_[array], CL_TRUE, size * overlap.from,
                                                size * overlap.points, out));
}

void Block::read_counts(Array array, Overlap overlap, std::vector<std::uint32_t>& out) const {
  if (!out.empty()) download(array, overlap, &out[overlap.to]);
}

// The tally starts at 0, so a sum and what rounding dropped from it can both be added in.
template <class Real>
void Block::read_reals(Overlap overlap, Tally& tally) const {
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
