#include "sorting/atom_sort.hpp"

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
      before_tile_(device),
      images_(device),
      by_block_(device),
      by_cell_(device),
      counts_(device.host_pool()) {}

void AtomSort::upload(const GivenPositions& atoms, bool poison, CommandQueue& queue) {
  if (poison) {
    for_mesh().atoms.poison(queue);
    for_direct().atoms.poison(queue);
  }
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
  queue.launch_in_parts(list_mesh_atoms_, {count}, 3000 * static_cast<double>(count));
  by_block_.sort(queue);
  by_block_.gather(queue);
}

std::span<const std::uint32_t> AtomSort::read(DeviceArray& array, std::size_t count,
                                              CommandQueue& queue) {
  const std::span values = counts_.resize_for<std::uint32_t>(count);
  queue.download(array.buffer(), counts_.bytes());
  queue.finish();
  return values;
}

// A GPU may take 64 times as long for float64, and an atom may have several images.
std::size_t AtomSort::count_images(const ImageSearch& search, CommandQueue& queue) {
  const std::size_t count = atoms_.count();
  DeviceArray::reserve({{before_atom_, count * sizeof(cl_uint)},
                        {before_tile_, tiles_for(count) * sizeof(cl_uint)},
                        {images_, sizeof(cl_uint)}},
                       unlimited, queue);
  opencl::set_arguments(count_images_.kernel, 1, search, atoms_.positions(), before_atom_.buffer(),
                        before_tile_.buffer());
  queue.launch_in_parts(count_images_, {count}, 10'000 * static_cast<double>(count));
  by_cell_.scan(1, tiles_for(count), before_tile_.buffer(), images_.buffer(), queue);
  return read(images_, 1, queue).front();
}

std::span<const std::uint32_t> AtomSort::sort_for_direct(const DirectPlan& plan,
                                                         CommandQueue& queue) {
  const ImageSearch search = plan.image_search();
  const std::size_t images = count_images(search, queue);
  const std::size_t cells = keys_in(plan.cells());
  by_cell_.reserve(images, cells, 8 * real_size_, queue);
  opencl::set_arguments(list_images_.kernel, 1, search, atoms_.positions(), before_atom_.buffer(),
                        before_tile_.buffer(), plan.cells(), as_double4(plan.origin()),
                        plan.charge_scale(), atoms_.groups(), by_cell_.entries(), by_cell_.items());
  queue.launch_in_parts(list_images_, {atoms_.count()},
                        10'000 * static_cast<double>(atoms_.count() + images));
  by_cell_.sort(queue);
  by_cell_.gather(queue);
  return read(for_direct().first_atom, cells + 1, queue);
}

}  // namespace cutcp
