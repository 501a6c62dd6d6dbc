#include "sorting/atom_sort.hpp"

#include <numeric>

namespace cutcp {

void DevicePositions::upload(const GivenPositions& given, CommandQueue& queue) {
  count_ = given.count;
  has_groups_ = !given.groups.bytes().empty();
  DeviceArray::reserve(
      {{positions_, given.positions.bytes().size()}, {groups_, given.groups.bytes().size()}},
      unlimited, queue);
  queue.upload(positions_.buffer(), given.positions.bytes());
  queue.upload(groups_.buffer(), given.groups.bytes());
}

AtomSort::AtomSort(ComputeDevice& device)
    : real_size_(value_size(device.precision())),
      list_mesh_atoms_(sort_kernel(device, "list_mesh_atoms")),
      count_images_(sort_kernel(device, "count_images")),
      list_images_(sort_kernel(device, "list_images")),
      atoms_(device),
      before_atom_(device),
      in_stretch_(device),
      by_block_(device),
      by_cell_(device),
      counts_(device.host_pool()) {}

void AtomSort::upload(const GivenPositions& atoms, bool poison, CommandQueue& queue) {
  poisons_ = poison;
  atoms_.upload(atoms, queue);
  uploaded_ = queue.log().uploads.events.back();
  queue.flush();
}

void AtomSort::sort_for_mesh(const MeshLayout& layout, double charge_scale, CommandQueue& queue) {
  const std::size_t count = atoms_.count();
  by_block_.reserve(count, layout.source_blocks(), 4 * real_size_, queue);
  queue.wait_on_device({uploaded_});
  opencl::set_arguments(list_mesh_atoms_.kernel, 1, layout.source_placing(), charge_scale,
                        atoms_.positions(), by_block_.entries(), by_block_.items());
  queue.launch_in_parts(list_mesh_atoms_, {count},
                        operations_per_entry * static_cast<double>(count));
  by_block_.sort(queue);
  by_block_.gather(poisons_, queue);
}

std::span<const std::uint32_t> AtomSort::read(DeviceArray& array, std::size_t count,
                                              CommandQueue& queue) {
  const std::span values = counts_.resize_for<std::uint32_t>(count);
  queue.download(array.buffer(), counts_.bytes());
  queue.finish();
  return values;
}

std::size_t AtomSort::count_images(const ImageSearch& search, CommandQueue& queue) {
  const auto count = static_cast<cl_uint>(atoms_.count());
  DeviceArray::reserve(
      {{before_atom_, count * sizeof(cl_uint)}, {in_stretch_, STRETCHES * sizeof(cl_uint)}},
      unlimited, queue);
  opencl::set_arguments(count_images_.kernel, 0, count, search, atoms_.positions(),
                        before_atom_.buffer(), in_stretch_.buffer());
  queue.launch(count_images_, in_stretches, operations_per_entry * count);
  const std::span images = read(in_stretch_, STRETCHES, queue);
  return std::reduce(images.begin(), images.end());
}

std::span<const std::uint32_t> AtomSort::sort_for_direct(const DirectPlan& plan,
                                                         CommandQueue& queue) {
  const ImageSearch search = plan.image_search();
  const std::size_t images = count_images(search, queue);
  const std::size_t cells = keys_in(plan.cells());
  by_cell_.reserve(images, cells, 8 * real_size_, queue);
  const auto count = static_cast<cl_uint>(atoms_.count());
  opencl::set_arguments(list_images_.kernel, 0, count, search, atoms_.positions(),
                        before_atom_.buffer(), in_stretch_.buffer(), plan.cells(),
                        as_double4(plan.origin()), plan.charge_scale(), atoms_.groups(),
                        by_cell_.entries(), by_cell_.items());
  queue.launch(list_images_, in_stretches,
               operations_per_entry * static_cast<double>(count + images));
  by_cell_.sort(queue);
  by_cell_.gather(poisons_, queue);
  return read(for_direct().first_atom, cells + 1, queue);
}

}  // namespace cutcp
