#include "solver/worker.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

constexpr int region_columns = REGION_EDGE * REGION_EDGE;

Geometry geometry_of(const SolveInput& input, PlaneRange planes) {
  const CellGrid& grid = input.grid;
  const BinSlice slice = input.bins.slice(grid, planes);
  return {.points_x = grid.lattice().counts[0],
          .points_y = grid.lattice().counts[1],
          .first_plane = planes.first,
          .end_plane = planes.end(),
          .regions_x = grid.regions()[0],
          .regions_y = grid.regions()[1],
          .cells_x = grid.cells()[0],
          .cells_y = grid.cells()[1],
          .first_cell_x = grid.first_cell()[0],
          .first_cell_y = grid.first_cell()[1],
          .first_cell_z = grid.first_cell()[2] + slice.layers.first,
          .cell_ticks = grid.cell_ticks(),
          .neighbors = static_cast<int>(grid.neighbors().size()),
          .skipped_bins = slice.first_bin.front()};
}

// The near part's coefficients follow the struct, as they do in layout.h.
template <class Real>
void set_physics(cl::Kernel& sum, const SolveInput& input) {
  const double spacing = input.grid.lattice().spacing;
  const Settings& settings = input.settings;
  const Physics<Real> physics{
      .cutoff2 = static_cast<Real>(std::pow(settings.cutoff / spacing, 2)),
      .exclusion2 = static_cast<Real>(std::pow(settings.exclusion_radius() / spacing, 2)),
      .to_cutoffs = static_cast<Real>(spacing / settings.cutoff),
      .inverse_cutoff = static_cast<Real>(1 / settings.cutoff),
      .excluded_value = static_cast<Real>(input.mesh != nullptr ? INFINITY : input.excluded_value)};
  std::vector<Real> values(sizeof physics / sizeof(Real));
  std::memcpy(values.data(), &physics, sizeof physics);
  if (input.mesh != nullptr) {
    for (const double value : input.mesh->near().factor())
      values.push_back(static_cast<Real>(value));
    for (const double value : input.mesh->near().offset())
      values.push_back(static_cast<Real>(value));
  }
  CHECK_ERROR("clSetKernelArg", sum.setArg(1, values.size() * sizeof(Real), values.data()));
}

// The host's side of CHECK_CANARY in regions.cl. A device that runs every loop gets no buffer.
cl::Buffer set_canary(Engine& engine, cl::Kernel& sum) {
  if (!opencl::cuts_long_loops(engine.device())) return {};
  constexpr cl_uint after_sum_parameters = 9;
  std::array<cl_uint, 2> words{3, 0};
  cl::Buffer canary = engine.context().buffer(sizeof words, CL_MEM_COPY_HOST_PTR, words.data());
  opencl::set_arguments(sum, after_sum_parameters, canary);
  return canary;
}

void check_canary(const cl::Buffer& canary, const cl::CommandQueue& queue, const Device& device) {
  cl_uint was_cut = 0;
  CHECK_ERROR("clEnqueueReadBuffer",
              queue.enqueueReadBuffer(canary, CL_TRUE, sizeof was_cut, sizeof was_cut, &was_cut));
  if (was_cut == 0) return;
  throw SystemError(device.name +
                    " cuts long loops short, and cannot sum this many atoms for a region; use "
                    "`kernel` tiled, a smaller `cutoff` or another `device`");
}

}  // namespace

Worker::Worker(Engine& engine)
    : engine_(engine),
      queue_(engine.context().queue()),
      sum_(engine.sum_kernel()),
      clear_(engine.context().kernel(engine.sum_program(), "clear_regions")),
      clear_group_{std::min(region_columns, engine.context().max_work_group(clear_))} {}

Worker::~Worker() {
  queue_.finish();
}

void Worker::finish() const {
  CHECK_ERROR("clFinish", queue_.finish());
}

void Worker::reserve(const BufferSizes& needed, const MemoryLimits& limits) {
  BufferSizes wanted = covering(sizes_, needed);
  if (!limits.allow(wanted)) wanted = needed;
  const std::array buffers{std::tuple(&neighbors_, &sizes_.neighbors, wanted.neighbors),
                           std::tuple(&first_bin_, &sizes_.first_bin, wanted.first_bin),
                           std::tuple(&bins_, &sizes_.bins, wanted.bins),
                           std::tuple(&regions_, &sizes_.regions, wanted.regions),
                           std::tuple(&rows_, &sizes_.rows, wanted.rows),
                           std::tuple(&potential_, &sizes_.potential, wanted.potential)};
  // All old buffers are gone before a new one is made.
  for (const auto& [buffer, size, new_size] : buffers) {
    if (*size == new_size) continue;
    finish();
    uploaded_neighbors_.clear();
    *buffer = cl::Buffer();
    *size = 0;
  }
  for (const auto& [buffer, size, new_size] : buffers) {
    if (*size != new_size && new_size > 0 && buffer != &potential_) {
      *buffer = engine_.context().buffer(new_size,
                                         buffer == &rows_ ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
    }
    *size = new_size;
  }
}

const cl::Buffer& Worker::potential() {
  if (potential_() == nullptr) potential_ = engine_.context().buffer(sizes_.potential);
  return potential_;
}

void Worker::poison() {
  if (potential_() == nullptr) return;
  CHECK_ERROR("clEnqueueFillBuffer",
              queue_.enqueueFillBuffer(potential_, ~cl_uint{0}, 0, sizes_.potential));
  finish();
}

std::span<std::byte> Worker::staging(std::size_t bytes) {
  if (bytes > staging_bytes_) {
    staging_bytes_ = 0;
    staging_.reset();
    staging_ = engine_.context().host_memory(bytes);
    staging_bytes_ = bytes;
  }
  return {staging_.get(), bytes};
}

void Worker::upload(const SolveInput& input, PlaneRange planes) {
  const auto write = [&](const cl::Buffer& buffer, auto data) {
    if (data.empty()) return;
    cl::Event event;
    CHECK_ERROR("clEnqueueWriteBuffer",
                queue_.enqueueWriteBuffer(buffer, CL_FALSE, 0, data.size_bytes(), data.data(),
                                          nullptr, &event));
    log_.uploads.push_back(event);
  };
  const BinSlice slice = input.bins.slice(input.grid, planes);
  write(bins_, slice.bins);
  write(first_bin_, slice.first_bin);
  if (uploaded_neighbors_ != input.grid.neighbors()) {
    uploaded_neighbors_.clear();
    write(neighbors_, std::span(input.grid.neighbors()));
    uploaded_neighbors_ = input.grid.neighbors();
  }
  region_list_.build(input.grid, input.bins.first_bin(), planes);
  write(regions_, std::span(region_list_.regions()));
}

void Worker::launch_sums(const SolveInput& input, PlaneRange planes, const cl::Buffer& out) {
  const Geometry geometry = geometry_of(input, planes);
  if (sum_options_ != engine_.near_options()) sum_ = engine_.sum_kernel();
  sum_options_ = engine_.near_options();
  opencl::set_arguments(sum_, 0, geometry);
  (input.precision == Precision::float32 ? set_physics<float> : set_physics<double>)(sum_, input);
  const KernelShape& shape = engine_.shape();
  const cl::Buffer canary = set_canary(engine_, sum_);
  cl_uint first = 0;
  for (const cl_uint end :
       launch_ends(region_list_.active_bins(), engine_.device(), engine_.precision())) {
    opencl::set_arguments(sum_, 2, neighbors_, first_bin_, bins_, regions_, out, first, end);
    log_.kernels.push_back(
        opencl::launch(queue_, sum_, shape.work_items(end - first), shape.work_group()));
    first = end;
  }
  if (canary() != nullptr) check_canary(canary, queue_, engine_.device());

  const auto end = static_cast<cl_uint>(region_list_.regions().size());
  if (first < end) {
    opencl::set_arguments(clear_, 0, geometry, regions_, out, first, end);
    log_.kernels.push_back(
        opencl::launch(queue_, clear_, {std::size_t{end - first} * region_columns}, clear_group_));
  }
  if (input.mesh == nullptr) return;
  CHECK_ERROR("clFlush", queue_.flush());
  input.mesh_start.finish();
  for (const cl::Event& launch :
       engine_.mesh()->add_to({planes, out, rows_, input.excluded_value}, queue_)) {
    log_.kernels.push_back(launch);
  }
}

void Worker::download(const cl::Buffer& from, std::span<std::byte> out) {
  cl::Event event;
  if (engine_.zero_copy()) {
    // The buffer is `out` itself. Mapping it is how OpenCL promises that the host sees the writes.
    // The call blocks because rusticl refuses to unmap while the mapping is still queued.
    cl_int status = CL_SUCCESS;
    void* mapped = queue_.enqueueMapBuffer(from, CL_TRUE, CL_MAP_READ, 0, out.size(), nullptr,
                                           &event, &status);
    CHECK_ERROR("clEnqueueMapBuffer", status);
    CHECK_ERROR("clEnqueueUnmapMemObject", queue_.enqueueUnmapMemObject(from, mapped));
  } else {
    CHECK_ERROR("clEnqueueReadBuffer", queue_.enqueueReadBuffer(from, CL_FALSE, 0, out.size(),
                                                                out.data(), nullptr, &event));
  }
  log_.downloads.push_back(event);
  finish();
}

void Worker::solve(const SolveInput& input, PlaneRange planes, std::span<std::byte> out,
                   Instruments instruments) {
  const cl::Buffer target =
      engine_.zero_copy() ? engine_.context().buffer(
                                out.size(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, out.data())
                          : potential();
  if (instruments.poison) poison();
  upload(input, planes);
  if (instruments.serial) finish();
  const Stopwatch stopwatch;
  const std::size_t first_kernel = log_.kernels.size();
  launch_sums(input, planes, target);
  if (instruments.serial) {
    finish();
    log_.kernel_seconds_by_host += stopwatch.seconds();
  }
  download(target, out);
  // clFinish need not report a kernel that failed; its event does.
  for (std::size_t i = first_kernel; i < log_.kernels.size(); ++i) {
    CHECK_ERROR("clWaitForEvents", log_.kernels[i].wait());
  }
}

const cl::Buffer& Worker::start(const SolveInput& input, PlaneRange planes) {
  for (const cl::Event& kernel : log_.kernels) CHECK_ERROR("clWaitForEvents", kernel.wait());
  log_ = {};
  upload(input, planes);
  launch_sums(input, planes, potential());
  CHECK_ERROR("clFlush", queue_.flush());
  CHECK_ERROR("clWaitForEvents", log_.uploads.back().wait());
  return potential_;
}

}  // namespace cutcp
