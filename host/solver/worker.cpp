#include "solver/worker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cutcp/error.hpp"
#include "support/pages.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

constexpr int region_columns = REGION_EDGE * REGION_EDGE;

// The mesh's step finds the excluded points by this mark.
double excluded_value_of_pairs(const SolveInput& input) {
  return input.mesh != nullptr ? HUGE_VAL : input.excluded_value;
}

std::vector<double> physics_of(const SolveInput& input) {
  std::vector values =
      reals_of(input.grid->physics(input.exclusion, excluded_value_of_pairs(input)));
  if (input.mesh == nullptr) return values;
  const NearPart& near = *input.mesh->near();
  values.insert(values.end(), near.factor().begin(), near.factor().end());
  values.insert(values.end(), near.offset().begin(), near.offset().end());
  return values;
}

}  // namespace

Worker::Worker(MapDevice& device)
    : device_(device),
      queue_(device.compute),
      sum_(device.regions.sum_kernel()),
      clear_(device.compute.kernel(device.regions.program(), "clear_regions", {region_columns})) {}

void Worker::reserve(const BufferSizes& needed, MemoryLimits limits) {
  DeviceArray::reserve({{neighbors_, needed.neighbors},
                        {first_bin_, needed.first_bin},
                        {bins_, needed.bins},
                        {regions_, needed.regions},
                        {mesh_planes_, needed.mesh_planes},
                        {mesh_rows_, needed.mesh_rows},
                        {close_points_, needed.close_points},
                        {potential_, needed.potential}},
                       limits, queue_);
}

void Worker::poison() {
  if (potential_.exists() || !compute().zero_copy()) potential_.poison(queue_);
  mesh_planes_.poison(queue_);
  mesh_rows_.poison(queue_);
  queue_.finish();
}

void Worker::upload(const SolveInput& input, PlaneRange planes) {
  if (input.bins == nullptr) return;
  const BinSlice slice = input.bins->slice(*input.grid, planes);
  queue_.upload(bins_.buffer(), slice.bins);
  queue_.upload(first_bin_.buffer(), std::as_bytes(slice.first_bin));
  if (!neighbors_.exists() || uploaded_neighbors_ != input.grid->neighbors()) {
    uploaded_neighbors_.clear();
    queue_.upload(neighbors_.buffer(), std::as_bytes(std::span(input.grid->neighbors())));
    uploaded_neighbors_ = input.grid->neighbors();
  }
  if (const auto points = input.close_points_in(planes); !points.empty()) {
    queue_.upload(close_points_.buffer(), points);
  }
  region_list_.build(*input.grid, input.bins->first_bin(), planes);
  queue_.upload(regions_.buffer(), std::as_bytes(std::span(region_list_.regions())));
}

void Worker::launch_regions(const SolveInput& input, PlaneRange planes, const cl::Buffer& out) {
  const Geometry geometry = input.bins->geometry(*input.grid, planes);
  if (sum_options_ != device_.regions.near_options()) sum_ = device_.regions.sum_kernel();
  sum_options_ = device_.regions.near_options();
  opencl::set_arguments(sum_.kernel, 0, geometry);
  set_reals(sum_.kernel, 1, physics_of(input), input.precision);
  const std::vector<std::uint32_t>& active_bins = region_list_.active_bins();
  // CPUs have no watchdog.
  const double most_operations =
      compute().zero_copy() ? HUGE_VAL : compute().operations_per_launch();
  cl_uint first = 0;
  for (const cl_uint end : launch_ends(active_bins, most_operations)) {
    opencl::set_arguments(sum_.kernel, 2, neighbors_.buffer(), first_bin_.buffer(), bins_.buffer(),
                          regions_.buffer(), out, first, end);
    const double bins = std::reduce(&active_bins[first], active_bins.data() + end, 0.0);
    queue_.launch(sum_, device_.regions.shape().work_items(end - first), operations_for(bins));
    first = end;
  }

  const auto end = static_cast<cl_uint>(region_list_.regions().size());
  if (first < end) {
    opencl::set_arguments(clear_.kernel, 0, geometry, regions_.buffer(), out, first, end);
    queue_.launch(clear_, {std::size_t{end - first} * region_columns}, 0);
  }
}

void Worker::launch_sums(const SolveInput& input, PlaneRange planes, const cl::Buffer& out) {
  if (input.bins != nullptr) launch_regions(input, planes, out);
  if (input.has_direct_sum) {
    device_.direct.sum_on_slab({planes, out, input.exclusion, excluded_value_of_pairs(input)},
                               queue_);
  }
  queue_.flush();
  if (input.mesh == nullptr) return;
  const bool has_pairs = input.bins != nullptr || input.has_direct_sum;
  const DeviceMesh::Slab slab{input.lattice,        planes,       out,       has_pairs,
                              input.excluded_value, mesh_planes_, mesh_rows_};
  if (const std::size_t bytes = input.close_points_in(planes).size(); bytes > 0) {
    device_.mesh.set_points(slab, close_points_.buffer(),
                            bytes / input.close_points->bytes_per_point(), queue_);
  }
  device_.mesh.add_to_slab(slab, queue_);
}

// The buffer is `out` itself. Mapping it is how OpenCL promises that the host sees the writes.
// The call blocks because rusticl refuses to unmap while the mapping is still queued.
void Worker::make_visible(const cl::Buffer& buffer, std::size_t bytes) {
  cl::Event event;
  cl_int status = CL_SUCCESS;
  void* mapped = queue_.handle().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, bytes, nullptr,
                                                  &event, &status);
  CHECK_ERROR("clEnqueueMapBuffer", status);
  CHECK_ERROR("clEnqueueUnmapMemObject", queue_.handle().enqueueUnmapMemObject(buffer, mapped));
  log().downloads.events.push_back(event);
}

void Worker::solve(const SolveInput& input, PlaneRange planes, std::span<std::byte> out,
                   bool poisoned, int launches) {
  const bool in_place = compute().zero_copy();
  const cl::Buffer target =
      in_place ? compute().context().buffer(out.size(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                            out.data())
               : potential_.buffer();
  const bool staged = !in_place && out.data() != staging_.bytes().data() &&
                      compute().host_pool().needs_staging(out);
  const std::span<std::byte> destination = staged ? staging(out.size()) : out;
  if (poisoned) poison();

  const double started = time_now();
  upload(input, planes);
  queue_.wait_for_uploads();
  const double uploaded = time_now();
  for (int n = 0; n < launches; ++n) launch_sums(input, planes, target);
  if (!in_place) queue_.download(target, destination);
  queue_.flush();
  queue_.wait_for_kernels();
  const double summed = time_now();
  if (in_place) make_visible(target, out.size());
  queue_.finish();
  log().uploads.periods.push_back({started, uploaded});
  log().kernels.periods.push_back({uploaded, uploaded + (summed - uploaded) / launches});
  log().downloads.periods.push_back({summed, time_now()});
  if (staged) copy_on_all_cores(destination, out);
}

const cl::Buffer& Worker::start(const SolveInput& input, PlaneRange planes, bool poisoned,
                                const std::vector<cl::Event>& after) {
  queue_.finish();
  log() = {};
  const cl::Buffer& out = potential_.buffer();
  if (poisoned) poison();
  upload(input, planes);
  queue_.wait_on_device(after);
  launch_sums(input, planes, out);
  queue_.wait_for_uploads();
  return out;
}

const cl::Buffer& Worker::hold(std::span<const std::byte> values, MemoryLimits limits) {
  reserve({.potential = values.size()}, limits);
  queue_.upload(potential_.buffer(), values);
  queue_.finish();
  log() = {};
  return potential_.buffer();
}

}  // namespace cutcp
