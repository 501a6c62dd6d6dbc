#include "mesh/device_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cutcp {
namespace {

constexpr int preferred_group_size = 64;
// A slow GPU does this many well within a display's watchdog.
constexpr std::size_t multiply_adds_per_launch = std::size_t{1} << 34;

// Mirrors LatticeOnMesh in mesh.cl.
struct LatticeOnMesh {
  std::array<std::array<cl_ulong, 3>, 3> steps{};
  std::array<cl_uint, 3> intervals{};
  cl_uint target_x = 0, target_y = 0;
  cl_uint points_x = 0, points_y = 0, first_plane = 0;

  LatticeOnMesh(const MeshLayout& layout, const Lattice& lattice, PlaneRange planes)
      : target_x(layout.axes[0].target()),
        target_y(layout.axes[1].target()),
        points_x(lattice.counts[0]),
        points_y(lattice.counts[1]),
        first_plane(planes.first) {
    for (int along = 0; along < 3; ++along) {
      intervals[along] = layout.axes[along].target_intervals;
      for (int axis = 0; axis < 3; ++axis) {
        const double share = layout.axes[along].gradient[axis] * lattice.spacing / intervals[along];
        steps[along][axis] =
            4 * static_cast<cl_ulong>(std::llround(std::ldexp(std::remainder(share, 1), 62)));
      }
    }
  }
};

// Whether each row of the lattice runs along a row of the mesh, as it does unless a cell is turned.
bool rows_line_up(const MeshLayout& layout) {
  return layout.axes[1].gradient[0] == 0 && layout.axes[2].gradient[0] == 0;
}

void wait_on_device(const cl::CommandQueue& queue, const std::vector<cl::Event>& events) {
  if (events.empty()) return;
  CHECK_ERROR("clEnqueueBarrierWithWaitList", queue.enqueueBarrierWithWaitList(&events));
}

}  // namespace

std::size_t row_bytes(const MeshLayout& layout, const Lattice& lattice, Precision precision) {
  if (!rows_line_up(layout)) return 0;
  return value_size(precision) * layout.axes[0].target() * lattice.counts[1];
}

DeviceMesh::DeviceMesh(opencl::Context& context, const opencl::ProgramSource& source,
                       Precision precision)
    : context_(context), precision_(precision), queue_(context.queue()) {
  for (const char* name : {"weigh_atoms", "spread_atoms", "transform_axis", "scale_waves",
                           "interpolate_rows", "add_from_rows", "add_from_mesh"}) {
    const cl::Kernel kernel = context.kernel(source, name);
    kernels_[name] = {kernel, {std::min(preferred_group_size, context.max_work_group(kernel))}};
  }
}

// Each kernel's first parameter is its number of work-items.
template <class... Arguments>
cl::Event DeviceMesh::launch(const cl::CommandQueue& queue, const char* name, std::size_t items,
                             const Arguments&... arguments) {
  auto& [kernel, group] = kernels_.at(name);
  opencl::set_arguments(kernel, 0, static_cast<cl_uint>(items), arguments...);
  return opencl::launch(queue, kernel, {items}, group);
}

void DeviceMesh::finish() const {
  CHECK_ERROR("clFinish", queue_.finish());
}

void DeviceMesh::reserve(const MeshSizes& sizes) {
  const std::array buffers{std::pair(&first_atom_, &MeshSizes::first_atom),
                           std::pair(&atoms_, &MeshSizes::atoms),
                           std::pair(&weights_, &MeshSizes::weights),
                           std::pair(&matrices_, &MeshSizes::matrices),
                           std::pair(&spectrum_, &MeshSizes::spectrum),
                           std::pair(&points_, &MeshSizes::points),
                           std::pair(&waves_, &MeshSizes::waves)};
  if (sizes == sizes_) return;
  // All old buffers are gone before a new one is made.
  if (!readers_.empty()) CHECK_ERROR("clWaitForEvents", cl::Event::waitForEvents(readers_));
  finish();
  sizes_ = {};
  uploaded_matrices_.reset();
  uploaded_spectrum_.reset();
  for (const auto& [buffer, size] : buffers) *buffer = cl::Buffer();
  for (const auto& [buffer, size] : buffers) *buffer = context_.buffer(sizes.*size);
  sizes_ = sizes;
}

void DeviceMesh::write(const cl::Buffer& buffer, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  cl::Event event;
  CHECK_ERROR("clEnqueueWriteBuffer", queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(),
                                                                bytes.data(), nullptr, &event));
  log_.uploads.push_back(event);
}

void DeviceMesh::upload(const MeshInput& input, const Lattice& lattice) {
  reserve(input.sizes());
  layout_ = input.layout();
  lattice_ = lattice;
  level_ = input.level();
  charged_atoms_ = input.first_atom().back();
  log_ = {};
  write(first_atom_, std::as_bytes(input.first_atom()));
  write(atoms_, input.atoms());
  if (uploaded_matrices_ != input.matrices()) write(matrices_, input.matrices()->bytes());
  uploaded_matrices_ = input.matrices();
  if (uploaded_spectrum_ != input.spectrum()) write(spectrum_, input.spectrum()->bytes());
  uploaded_spectrum_ = input.spectrum();
}

void DeviceMesh::start() {
  wait_on_device(queue_, std::exchange(readers_, {}));
  if (charged_atoms_ > 0)
    log_.kernels.push_back(launch(queue_, "weigh_atoms", charged_atoms_, atoms_, weights_));
  log_.kernels.push_back(launch(queue_, "spread_atoms", sizes_.first_atom / sizeof(cl_uint) - 1,
                                cl_int{layout_.axes[0].source() / 8},
                                cl_int{layout_.axes[1].source()}, first_atom_, weights_, points_));
  convolve();
  CHECK_ERROR("clFlush", queue_.flush());
}

// Six passes take the mesh from points_ to waves_ and back, three times over.
void DeviceMesh::convolve() {
  const auto& [x, y, z] = layout_.axes;
  std::size_t values = std::size_t{1} * x.source() * y.source() * z.source();
  cl_uint matrix = 0;
  const cl::Buffer* in = &points_;
  const cl::Buffer* out = &waves_;
  const auto transform = [&](cl_uint from, cl_uint to) {
    const auto strips = static_cast<cl_uint>(values / from / 8);
    const auto most = static_cast<cl_uint>(multiply_adds_per_launch / 8 / from / to);
    for (cl_uint first = 0; first < strips; first += most) {
      log_.kernels.push_back(launch(queue_, "transform_axis",
                                    std::size_t{std::min(most, strips - first)} * (to / 8), first,
                                    strips, from, to / 8, matrices_, matrix, *in, *out));
    }
    values = values / from * to;
    matrix += from * to / 8;
    std::swap(in, out);
  };
  for (const MeshAxis* axis : {&z, &y, &x}) transform(axis->source(), axis->period);
  log_.kernels.push_back(
      launch(queue_, "scale_waves", std::size_t{1} * x.waves() * y.waves() * z.waves(),
             cl_uint(x.period), cl_uint(y.period), cl_uint(z.period), spectrum_, waves_));
  for (const MeshAxis* axis : {&z, &y, &x}) transform(axis->period, axis->target());
}

template <class Real>
std::vector<cl::Event> DeviceMesh::interpolate(const Slab& slab, const cl::CommandQueue& queue) {
  const LatticeOnMesh lattice(layout_, lattice_, slab.planes);
  const auto add = [&](const char* name, const cl::Buffer& from) {
    return launch(queue, name, lattice_.plane_points() * slab.planes.count, lattice,
                  static_cast<Real>(level_), static_cast<Real>(slab.excluded_value), from,
                  slab.potential);
  };
  if (!rows_line_up(layout_)) return {add("add_from_mesh", points_)};
  const std::size_t segments =
      std::size_t{lattice.target_x} / 8 * lattice.points_y * slab.planes.count;
  return {launch(queue, "interpolate_rows", segments, lattice, points_, slab.rows),
          add("add_from_rows", slab.rows)};
}

std::vector<cl::Event> DeviceMesh::add_to(const Slab& slab, const cl::CommandQueue& queue) {
  const std::lock_guard lock(mutex_);
  wait_on_device(queue, {log_.kernels.back()});
  std::vector<cl::Event> events = precision_ == Precision::float32
                                      ? interpolate<float>(slab, queue)
                                      : interpolate<double>(slab, queue);
  CHECK_ERROR("clFlush", queue.flush());
  readers_.push_back(events.front());
  return events;
}

}  // namespace cutcp
