#include "mesh/device_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/window.hpp"
#include "opencl/quirks.hpp"
#include "support/callbacks.hpp"

namespace cutcp {
namespace {

// These mirror kernels/window.cl and the tiles of kernels/convolve.cl.
constexpr int group_size = 64;
constexpr int row_items = 32;
constexpr std::size_t group_lines = 64;
constexpr std::size_t item_lines = 16;
constexpr cl_uint scattering_passes = 4;

// Mirrors SlabOnMesh in kernels/interpolate.cl.
struct SlabOnMesh {
  std::array<std::array<cl_ulong, 3>, 3> steps{};
  std::array<cl_uint, 3> intervals{};
  cl_uint mesh_x, mesh_y;
  cl_uint points_x, points_y, first_plane, planes;
  cl_uint has_near_part;

  SlabOnMesh(const MeshLayout& layout, const DeviceMesh::Slab& slab)
      : mesh_x(layout.axes[0].target()),
        mesh_y(layout.axes[1].target()),
        points_x(slab.lattice.counts[0]),
        points_y(slab.lattice.counts[1]),
        first_plane(slab.planes.first),
        planes(slab.planes.count),
        has_near_part(slab.has_near_part ? 1 : 0) {
    for (int along = 0; along < 3; ++along) {
      intervals[along] = layout.axes[along].target_intervals;
      for (int axis = 0; axis < 3; ++axis) {
        const double share =
            layout.axes[along].gradient[axis] * slab.lattice.spacing / intervals[along];
        steps[along][axis] =
            4 * static_cast<cl_ulong>(std::llround(std::ldexp(std::remainder(share, 1), 62)));
      }
    }
  }
};

// Whether the lattice's planes and rows are not parallel to the mesh's.
bool is_turned(const MeshLayout& layout) {
  const auto& [x, y, z] = layout.axes;
  return y.gradient[0] != 0 || z.gradient[0] != 0 || z.gradient[1] != 0;
}

}  // namespace

PlaneScratch::PlaneScratch(const MeshLayout& layout, const Lattice& lattice, Precision precision) {
  if (is_turned(layout)) return;
  const std::size_t row = value_size(precision) * layout.axes[0].target();
  plane = row * layout.axes[1].target();
  rows = row * lattice.counts[1];
}

DeviceMesh::DeviceMesh(ComputeDevice& device)
    : device_(device),
      in_groups_(!device.prefers_vectors() && device.device().max_work_group >= group_size) {}

std::string DeviceMesh::defines(const Device& device, bool in_groups, Instructions instructions,
                                Window window) {
  return fmt::format(" -DIN_GROUPS={:d}{}{}", in_groups, window_defines(window),
                     instructions == Instructions::vendor ? opencl::sub_group_options(device) : "");
}

void DeviceMesh::build_for(Window window) {
  if (window_ == window) return;
  window_.reset();
  const opencl::ProgramSource program = device_.program(
      "mesh", defines(device_.device(), in_groups_, device_.instructions(), window));
  const auto kernel = [&](const char* name, bool has_canary = false) -> DeviceKernel {
    return {device_.context().kernel(program, name), {in_groups_ ? group_size : 1}, has_canary};
  };
  spread_ = kernel("spread_atoms", true);
  transform_ = kernel("transform_axis", true);
  make_spectrum_ = kernel("make_spectrum", true);
  scale_ = kernel("scale_waves");
  add_strays_ = kernel("add_strays", true);
  set_points_ = kernel("set_points");
  along_z_ = kernel("interpolate_z");
  along_y_ = kernel("interpolate_y");
  along_x_ = kernel("interpolate_x");
  turned_ = kernel("interpolate_turned");
  at_points_ = kernel("interpolate_points");
  window_ = window;
}

opencl::WorkItems DeviceMesh::for_rows(std::size_t rows) const {
  return {rows * (in_groups_ ? row_items : 1)};
}

std::size_t DeviceMesh::reserved_bytes() const {
  return matrices_.capacity() + radial_table_.capacity() + axis_table_.capacity() +
         uploaded_.first_atom.capacity() + uploaded_.atoms.capacity() + spectrum_.capacity() +
         points_.capacity() + waves_.capacity();
}

void DeviceMesh::upload(const MeshPlan& plan, MemoryLimits room, SortedAtoms* sorted) {
  build_for(plan.window());
  const MeshSizes& sizes = plan.sizes();
  const Spectrum& spectrum = plan.spectrum();
  // What an earlier, larger mesh has left must not crowd out the slabs.
  DeviceArray::reserve({{matrices_, plan.matrices()->size()},
                        {radial_table_, spectrum.radial_table()->size()},
                        {axis_table_, spectrum.axis_table()->size()},
                        {strays_, plan.strays()->size()},
                        {uploaded_.first_atom, sorted != nullptr ? 0 : sizes.first_atom},
                        {uploaded_.atoms, sorted != nullptr ? 0 : sizes.atoms},
                        {spectrum_, sizes.spectrum},
                        {points_, sizes.points},
                        {waves_, sizes.waves}},
                       {room.total / 4, room.buffer}, queue_);
  layout_ = plan.layout();
  level_ = plan.level();
  is_large_ = plan.is_large();
  atom_count_ = sizes.atoms / (4 * value_size(device_.precision()));
  queue_.log() = {};
  atoms_ = sorted != nullptr ? sorted : &uploaded_;
  if (sorted == nullptr) {
    queue_.upload(uploaded_.first_atom.buffer(), std::as_bytes(plan.atoms().first_atom()));
    queue_.upload(uploaded_.atoms.buffer(), plan.atoms().bytes());
  }
  stray_count_ = plan.strays()->size() / (4 * value_size(device_.precision()));
  stray_screening_ = plan.screening_per_spacing();
  if (stray_count_ > 0) strays_.hold(plan.strays(), queue_);
  matrices_.hold(plan.matrices(), queue_);
  if (!spectrum_.exists() || spectrum_constants_ != spectrum.constants()) spectrum_is_made_ = false;
  spectrum_constants_ = spectrum.constants();
  if (radial_table_.hold(spectrum.radial_table(), queue_)) spectrum_is_made_ = false;
  if (axis_table_.hold(spectrum.axis_table(), queue_)) spectrum_is_made_ = false;
}

void DeviceMesh::poison() {
  queue_.wait_on_device(std::exchange(readers_, {}));
  points_.poison(queue_);
  waves_.poison(queue_);
}

void DeviceMesh::spread_and_convolve(const Callbacks& callbacks) {
  queue_.wait_on_device(std::exchange(readers_, {}));
  spread();
  convolve(callbacks);
  if (stray_count_ > 0) add_strays();
  queue_.flush();
}

void DeviceMesh::spread() {
  const cl_uint blocks_x = layout_.axes[0].source() / 8;
  const cl_uint blocks_y = layout_.axes[1].source() / 8;
  const std::size_t rows = std::size_t{blocks_y} * (layout_.axes[2].source() / 8);
  const cl_uint passes = in_groups_ ? 1 : scattering_passes;
  // A group reads each atom for 8 blocks.
  const double operations = static_cast<double>(atom_count_) * 512 * (in_groups_ ? 16 : 1);
  // With the clearing as a branch of the kernel, PoCL 7.1 would run the other branch twice.
  if (!in_groups_) {
    const std::size_t bytes = rows * blocks_x * 512 * value_size(device_.precision());
    queue_.log().kernels.events.push_back(queue_.fill(points_.buffer(), bytes, 0));
  }
  for (cl_uint pass = 0; pass < passes; ++pass) {
    opencl::set_arguments(spread_.kernel, 1, blocks_x, blocks_y, pass, cl_uint(!layout_.periodic),
                          atoms_->first_atom.buffer(), atoms_->atoms.buffer(), points_.buffer());
    queue_.launch_in_parts(spread_, {in_groups_ ? rows * blocks_x * group_size : rows}, operations);
  }
}

// The six transforms take the mesh from points_ to waves_ and back, three times over.
void DeviceMesh::convolve(const Callbacks& callbacks) {
  const auto& [x, y, z] = layout_.axes;
  const std::array pairs{cl_uint(x.wave_pairs()), cl_uint(y.wave_pairs()), cl_uint(z.wave_pairs()),
                         cl_uint(layout_.is_slanted())};
  const opencl::WorkItems wave_rows = for_rows(std::size_t{pairs[1]} * pairs[2]);
  const double entries = 1.0 * pairs[0] * pairs[1] * pairs[2];
  if (!spectrum_is_made_) {
    opencl::set_arguments(make_spectrum_.kernel, 1, pairs);
    set_reals(make_spectrum_.kernel, 2, spectrum_constants_, device_.precision());
    opencl::set_arguments(make_spectrum_.kernel, 3, radial_table_.buffer(), axis_table_.buffer(),
                          spectrum_.buffer());
    queue_.launch_in_parts(make_spectrum_, wave_rows, 500 * entries);
    spectrum_is_made_ = true;
  }

  const std::array<MeshTransform, 6> transforms = layout_.transforms();
  double total = 0;
  for (const MeshTransform& transform : transforms) total += transform.multiply_adds();
  double done = 0;
  const auto report = [&](double operations) {
    done += operations;
    if (is_large_) advance(callbacks, {"percent of the mesh", 100 * done / total, 100});
  };
  DeviceArray* in = &points_;
  DeviceArray* out = &waves_;
  for (const MeshTransform& transform : transforms) {
    if (&transform == &transforms[3]) {
      opencl::set_arguments(scale_.kernel, 1, pairs, spectrum_.buffer(), in->buffer());
      queue_.launch_in_parts(scale_, wave_rows, 100 * entries);
    }
    opencl::set_arguments(transform_.kernel, 1, cl_uint(transform.lines), cl_uint(transform.from),
                          cl_uint(transform.to), cl_uint(transform.first_value), matrices_.buffer(),
                          in->buffer(), out->buffer());
    const std::size_t items = in_groups_
                                  ? transform.lines / group_lines * transform.panels() * group_size
                                  : transform.lines / item_lines;
    queue_.launch_in_parts(transform_, {items}, transform.multiply_adds(), report);
    std::swap(in, out);
  }
}

void DeviceMesh::add_strays() {
  const auto& [x, y, z] = layout_.axes;
  const std::size_t rows = std::size_t{1} * y.target() * z.target();
  opencl::set_arguments(add_strays_.kernel, 1, cl_uint(x.target()), cl_uint(y.target()),
                        cl_uint(stray_count_), strays_.buffer(), points_.buffer());
  set_reals(add_strays_.kernel, 6, std::array{stray_screening_}, device_.precision());
  queue_.launch_in_parts(add_strays_, for_rows(rows),
                         40 * static_cast<double>(rows * x.target() * stray_count_));
}

void DeviceMesh::set_points(const Slab& slab, const cl::Buffer& points, std::size_t count,
                            CommandQueue& queue) {
  const std::lock_guard lock(mutex_);
  opencl::set_arguments(set_points_.kernel, 1, cl_uint(slab.planes.first),
                        cl_uint(slab.lattice.plane_points()), points, slab.potential);
  queue.launch_in_parts(set_points_, {count}, 10 * static_cast<double>(count));
}

void DeviceMesh::add_to_slab(const Slab& slab, CommandQueue& queue) {
  const std::lock_guard lock(mutex_);
  queue.wait_on_device({queue_.log().kernels.events.back()});
  const SlabOnMesh place(layout_, slab);
  const std::size_t rows = std::size_t{place.points_y} * place.planes;
  const std::size_t points = rows * place.points_x;
  const auto add = [&](DeviceKernel& last, const cl::Buffer& from, opencl::WorkItems items,
                       double operations_per_point) {
    opencl::set_arguments(last.kernel, 1, place);
    set_reals(last.kernel, 2, std::array{level_}, device_.precision());
    set_reals(last.kernel, 3, std::array{slab.excluded_value}, device_.precision());
    opencl::set_arguments(last.kernel, 4, from, slab.potential);
    queue.launch_in_parts(last, items, operations_per_point * static_cast<double>(points));
  };
  const auto mix = [&](DeviceKernel& along, DeviceArray& from, DeviceArray& to, std::size_t count) {
    opencl::set_arguments(along.kernel, 1, place, from.buffer(), to.buffer());
    queue.launch_in_parts(along, for_rows(count), 30.0 * static_cast<double>(count * place.mesh_x));
  };
  if (is_turned(layout_)) {
    add(turned_, points_.buffer(), {points}, 2000);
    readers_.push_back(queue.log().kernels.events.back());
  } else {
    mix(along_z_, points_, slab.plane_scratch, std::size_t{place.mesh_y} * place.planes);
    readers_.push_back(queue.log().kernels.events.back());
    mix(along_y_, slab.plane_scratch, slab.row_scratch, rows);
    add(along_x_, slab.row_scratch.buffer(), for_rows(rows), 100);
  }
  queue.flush();
}

void DeviceMesh::interpolate_points(const cl::Buffer& points, std::size_t count,
                                    const cl::Buffer& values) {
  opencl::set_arguments(at_points_.kernel, 1, cl_uint(layout_.axes[0].target()),
                        cl_uint(layout_.axes[1].target()), points_.buffer(), points, values);
  queue_.launch_in_parts(at_points_, {count}, 3000 * static_cast<double>(count));
}

}  // namespace cutcp
