#include "pb/pb_kernels.hpp"

#include <fmt/core.h>

#include <bit>
#include <numeric>

namespace cutcp {
namespace {

constexpr int lanes_of_a_row = 32;

}  // namespace

PbKernels::PbKernels(ComputeDevice& device)
    : device_(device),
      width_(device.prefers_vectors() ? VECTOR_WIDTH : 1),
      row_items_(device.prefers_vectors() ? 1 : lanes_of_a_row) {}

std::string PbKernels::defines(bool in_vectors) {
  return fmt::format(" -DWIDTH={} -DROW_ITEMS={}", in_vectors ? +VECTOR_WIDTH : 1,
                     in_vectors ? 1 : lanes_of_a_row);
}

// A power of 2 divides the padded arrays, so the kernels that stream need no check of their range.
DeviceKernel& PbKernels::kernel(const char* name) {
  if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
  DeviceKernel made =
      device_.kernel(device_.program("pb", defines(width_ > 1)), name, {width_ > 1 ? 16 : 256});
  made.group.size = static_cast<int>(std::bit_floor(static_cast<unsigned>(made.group.size)));
  return kernels_[name] = made;
}

void PbKernels::finish() {
  queue_.finish();
  queue_.log() = {};
}

void PbKernels::fill(DeviceArray& array, std::size_t bytes, cl_uint word) {
  launch("fill_words", bytes / sizeof(cl_uint4), array.buffer(), word);
}

void PbKernels::combine(const Nodes& nodes, DeviceArray& y, double b, DeviceArray& x, double a) {
  stream("combine", nodes, y.buffer(), x.buffer(), Reals{{b, a}});
}

double PbKernels::multiply(const Nodes& nodes, DeviceArray& x, DeviceArray& y,
                           std::optional<Colour> colour) {
  const std::size_t parts = width_ > 1 ? 1 << 12 : 1 << 14;
  return with_real(device_.precision(), [&]<class Real>(Real) {
    DeviceArray::reserve({{parts_, parts * sizeof(Real)}}, device_.room(), queue_);
    launch("multiply", parts / width_, x.buffer(), y.buffer(), colour ? nodes.first[*colour] : 0,
           colour ? colour_slots(nodes) : nodes.size, parts_.buffer());
    const std::span<Real> sums = parts_on_host_.resize_for<Real>(parts);
    queue_.download(parts_.buffer(), std::as_writable_bytes(sums));
    finish();
    return std::reduce(sums.begin(), sums.end(), 0.0, [](double a, double b) { return a + b; });
  });
}

void PbKernels::hold(const NodeValues& values) {
  const RealTable reals = make_table(values.values, device_.precision());
  const auto numbers = std::as_bytes(std::span(values.numbers));
  DeviceArray::reserve({{numbers_, numbers.size()}, {values_, reals->size()}}, device_.room(),
                       queue_);
  queue_.upload(numbers_.buffer(), numbers);
  queue_.upload(values_.buffer(), *reals);
  finish();
  held_ = static_cast<int>(values.numbers.size());
}

void PbKernels::add_held(const Nodes& nodes, DeviceArray& array) {
  if (held_ > 0)
    launch("add_at_nodes", held_, nodes, held_, numbers_.buffer(), values_.buffer(),
           array.buffer());
}

}  // namespace cutcp
