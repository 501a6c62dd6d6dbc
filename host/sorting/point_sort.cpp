#include "sorting/point_sort.hpp"

namespace cutcp {

PointSort::PointSort(ComputeDevice& device)
    : list_points_(sort_kernel(device, "list_points")),
      place_points_(sort_kernel(device, "place_points")),
      points_(device),
      by_cube_(device),
      order_(device),
      host_order_(device.host_pool()),
      queue_(device) {}

void PointSort::sort(const GivenPositions& points, const KeyGrid& cubes) {
  queue_.log() = {};
  points_.upload(points, queue_);
  by_cube_.reserve(points.count, keys_in(cubes) - 1, 0, queue_);
  opencl::set_arguments(list_points_.kernel, 1, cubes, points_.positions(), by_cube_.entries());
  queue_.launch_in_parts(list_points_, {points.count},
                         operations_per_entry * static_cast<double>(points.count));
  by_cube_.sort(queue_);
  queue_.flush();
}

cl::Event PointSort::place(const Batch& batch) {
  const auto& [first, count, direct, direct_points, mesh, mesh_points] = batch;
  DeviceArray::reserve({{order_, count * sizeof(cl_uint)}}, unlimited, queue_);
  opencl::set_arguments(place_points_.kernel, 1, cl_uint(first),
                        as_double4(direct != nullptr ? direct->origin() : Vec3{}),
                        mesh != nullptr ? mesh->layout().target_placing() : MeshPlacing{},
                        points_.positions(), by_cube_.entries(), order_.buffer(), points_.groups(),
                        direct != nullptr ? direct_points : cl::Buffer(),
                        mesh != nullptr ? mesh_points : cl::Buffer());
  queue_.launch_in_parts(place_points_, {count}, operations_per_entry * static_cast<double>(count));
  batch_ = host_order_.resize_for<std::uint32_t>(count);
  queue_.download(order_.buffer(), host_order_.bytes());
  queue_.flush();
  return queue_.log().kernels.events.back();
}

std::span<const std::uint32_t> PointSort::list_batch() {
  queue_.finish();
  return batch_;
}

}  // namespace cutcp
