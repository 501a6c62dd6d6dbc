#include "direct/device_direct_sum.hpp"

#include <fmt/core.h>

#include "cutcp/error.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"

namespace cutcp {
namespace {

// The kernels' own parameters follow their range and ATOM_PARAMETERS.
constexpr cl_uint first_own_parameter = 5;

// Along x, y and z in turn, from the lattice's origin.
RealTable coordinates_of(const Lattice& lattice, Precision precision) {
  std::vector<double> values;
  for (const int count : lattice.counts) {
    for (int index = 0; index < count; ++index) {
      with_real(precision, [&]<class Real>(Real) {
        for (const Real part : in_two_parts<Real>(index * lattice.spacing)) values.push_back(part);
      });
    }
  }
  return make_table(values, precision);
}

}  // namespace

std::size_t DeviceDirectSum::reserved_bytes() const {
  return uploaded_.first_atom.capacity() + uploaded_.atoms.capacity() + coordinates_.capacity();
}

void DeviceDirectSum::build(const DirectPlan& plan, bool on_lattice) {
  const char* const name = on_lattice ? "sum_on_slab" : "sum_at_points";
  if (built_ == name + plan.defines()) return;
  const int asked = on_lattice ? 0 : work_group_;
  const bool wide = plan.width() > 1;
  const std::string steps = fmt::format(" -DROOT_STEPS={}", device_.refinement_steps(wide));
  const int wanted = asked > 0 ? asked : wide ? 1 : 128;
  DeviceKernel kernel =
      device_.kernel(device_.program("direct", plan.defines() + steps), name, {wanted});
  if (kernel.group.size < asked) {
    throw InputError(fmt::format("`work_group` can be at most {} for points on {}",
                                 kernel.group.size, full_name(device_.device())));
  }
  kernel.has_canary = true;
  kernel_ = kernel;
  built_ = name + plan.defines();
}

void DeviceDirectSum::upload(const DirectPlan& plan, const Lattice* lattice, MemoryLimits room,
                             CommandQueue& queue, SortedAtoms* sorted) {
  build(plan, lattice != nullptr);
  std::span<const std::byte> first_atom, packets;
  if (sorted == nullptr) {
    first_atom = std::as_bytes(plan.first_atom());
    packets = plan.packets();
    sorted = &uploaded_;
  }
  const RealTable coordinates =
      lattice != nullptr ? coordinates_of(*lattice, device_.precision()) : nullptr;
  const std::size_t coordinate_bytes = coordinates ? coordinates->size() : 0;
  const std::size_t bytes = first_atom.size() + packets.size() + coordinate_bytes;
  if (const std::uint64_t most = std::min(room.total, room.buffer); bytes > most) {
    throw InputError(fmt::format(
        "the atoms need {} of device memory, where {} may be used; raise `device_memory`, or use "
        "another `device`",
        format_bytes(static_cast<double>(bytes)), format_bytes(static_cast<double>(most))));
  }
  DeviceArray::reserve({{uploaded_.first_atom, first_atom.size()},
                        {uploaded_.atoms, packets.size()},
                        {coordinates_, coordinate_bytes}},
                       {room.total / 4, room.buffer}, queue);
  queue.upload(uploaded_.first_atom.buffer(), first_atom);
  queue.upload(uploaded_.atoms.buffer(), packets);
  if (lattice != nullptr) {
    lattice_ = *lattice;
    coordinates_.hold(coordinates, queue);
  }
  queue.flush();
  most_visits_ = plan.most_visits();
  set_reals(kernel_.kernel, 1, plan.constants(), device_.precision());
  opencl::set_arguments(kernel_.kernel, 2, plan.counts(), sorted->first_atom.buffer(),
                        sorted->atoms.buffer());
}

// The dearest terms take about this many.
double DeviceDirectSum::operations(std::size_t positions) const {
  return 60 * static_cast<double>(positions) * static_cast<double>(most_visits_ + 16);
}

void DeviceDirectSum::sum_at_points(const cl::Buffer& points, std::size_t count, std::size_t parts,
                                    const cl::Buffer& values, CommandQueue& queue,
                                    const Callbacks& callbacks) {
  opencl::set_arguments(kernel_.kernel, first_own_parameter, cl_uint(parts), points, values);
  queue.launch_in_parts(kernel_, {count * parts}, operations(count),
                        [&](double) { stop_if_cancelled(callbacks); });
}

void DeviceDirectSum::sum_on_slab(const Slab& slab, CommandQueue& queue) {
  const std::lock_guard lock(mutex_);
  cl::Kernel& kernel = kernel_.kernel;
  cl_uint next = first_own_parameter;
  for (const int value : {lattice_.counts[0], lattice_.counts[1], slab.planes.first}) {
    opencl::set_arguments(kernel, next++, cl_uint(value));
  }
  for (const double value : {slab.exclusion * slab.exclusion, slab.excluded_value}) {
    set_reals(kernel, next++, std::array{value}, device_.precision());
  }
  opencl::set_arguments(kernel, next, coordinates_.buffer(), slab.potential);
  const auto points = static_cast<std::size_t>(lattice_.plane_points() * slab.planes.count);
  queue.launch_in_parts(kernel_, {points}, operations(points));
}

}  // namespace cutcp
