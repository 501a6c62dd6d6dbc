#include "points/point_worker.hpp"

#include <algorithm>

#include "support/callbacks.hpp"

namespace cutcp {
namespace {

// More would only pin more of the host's memory.
constexpr std::size_t most_batch_points = std::size_t{1} << 18;
constexpr std::size_t points_per_chunk = 1 << 9;

template <class Real>
using FourReals = std::array<Real, 4>;

}  // namespace

PointSort& PointWorker::sort() {
  return sort_ ? *sort_ : sort_.emplace(device_.compute);
}

void PointWorker::drain() noexcept {
  if (sort_) sort_->drain();
}

// Returns the points in a batch.
template <class Real>
std::size_t PointWorker::reserve(const PointInput& input, std::size_t points) {
  const std::size_t direct_point = input.direct != nullptr ? sizeof(DirectPoint<Real>) : 0;
  const std::size_t direct_value = input.parts * sizeof(FourReals<Real>);
  const std::size_t mesh_point = input.mesh != nullptr ? sizeof(MeshPoint<Real>) : 0;
  const std::size_t mesh_value = input.mesh != nullptr ? sizeof(FourReals<Real>) : 0;
  const std::uint64_t affordable = std::min(input.room.total, input.room.buffer) /
                                   (direct_point + direct_value + mesh_point + mesh_value);
  const std::size_t batch = std::clamp<std::uint64_t>(
      affordable, 1, std::min(points, most_batch_points / (input.parts / 4 + 1) + 1));
  DeviceArray::reserve({{direct_points_.device, batch * direct_point},
                        {direct_values_.device, batch * direct_value},
                        {mesh_points_.device, batch * mesh_point},
                        {mesh_values_.device, batch * mesh_value}},
                       input.room, device_.queue);
  return batch;
}

template <class Real>
void PointWorker::place_on_host(const PointInput& input, std::span<const std::uint32_t> batch) {
  const std::size_t count = batch.size();
  const std::size_t direct_count = input.direct != nullptr ? count : 0;
  const std::size_t mesh_count = input.mesh != nullptr ? count : 0;
  const std::span direct_points = direct_points_.host.resize_for<DirectPoint<Real>>(direct_count);
  const std::span mesh_points = mesh_points_.host.resize_for<MeshPoint<Real>>(mesh_count);
  const PointTask& task = input.task;
  in_chunks(count, points_per_chunk, [&](std::size_t first, std::size_t end) {
    std::array<Vec3, points_per_chunk> places;
    for (std::size_t n = first; n < end; ++n) places[n - first] = input.places.all()[batch[n]];
    if (input.mesh != nullptr)
      MeshPoint<Real>::find(input.mesh->layout(), std::span(places).first(end - first),
                            &mesh_points[first]);
    if (input.direct == nullptr) return;
    const Vec3 origin = input.direct->origin();
    const std::span<const std::int32_t> groups = task.groups.of_points;
    for (std::size_t n = first; n < end; ++n)
      direct_points[n].set(difference(places[n - first], origin),
                           groups.empty() ? -1 : groups[batch[n]]);
  });
  device_.queue.upload(direct_points_.device.buffer(), direct_points_.host.bytes());
  device_.mesh.queue().upload(mesh_points_.device.buffer(), mesh_points_.host.bytes());
}

void PointWorker::place_on_device(const PointInput& input, std::size_t first, std::size_t count) {
  const cl::Event placed = sort().place({first, count, input.direct, direct_points_.device.buffer(),
                                         input.mesh, mesh_points_.device.buffer()});
  if (input.direct != nullptr) device_.queue.wait_on_device({placed});
  if (input.mesh != nullptr) device_.mesh.queue().wait_on_device({placed});
}

template <class Real>
void PointWorker::start_sums(const PointInput& input, std::size_t count,
                             const Callbacks& callbacks) {
  const auto sum = [&](CommandQueue& queue, Mirrored& points, Mirrored& values, std::size_t items,
                       const auto& launch) {
    if (poisons_) values.device.poison(queue);
    launch(points.device.buffer(), values.device.buffer());
    queue.download(values.device.buffer(), values.host.resize(items * sizeof(FourReals<Real>)));
    queue.flush();
  };
  // Each has its own queue, so that one's transfers overlap the other's kernel.
  if (input.direct != nullptr) {
    sum(device_.queue, direct_points_, direct_values_, count * input.parts,
        [&](const cl::Buffer& points, const cl::Buffer& values) {
          device_.direct.sum_at_points(points, count, input.parts, values, device_.queue,
                                       callbacks);
        });
  }
  if (input.mesh != nullptr) {
    sum(device_.mesh.queue(), mesh_points_, mesh_values_, count,
        [&](const cl::Buffer& points, const cl::Buffer& values) {
          device_.mesh.interpolate_points(points, count, values);
        });
  }
}

template <class Real>
void PointWorker::add_batch(const PointInput& input, std::span<const std::uint32_t> batch,
                            PointValues& values) {
  const auto* const parts =
      reinterpret_cast<const FourReals<Real>*>(direct_values_.host.bytes().data());
  const auto* const smooth =
      reinterpret_cast<const FourReals<Real>*>(mesh_values_.host.bytes().data());
  std::array<Vec3, 3> gradients{};
  for (int along = 0; along < 3 && input.mesh != nullptr; ++along)
    gradients[along] = input.mesh->layout().axes[along].gradient;
  const double level = input.mesh != nullptr ? input.mesh->level() : 0;
  in_chunks(
      batch.size(), points_per_chunk, [=, &input, &values](std::size_t first, std::size_t end) {
        for (std::size_t n = first; n < end; ++n) {
          Vec3 field = values.field[batch[n]];
          double potential = values.potential[batch[n]];
          for (const FourReals<Real>& part : std::span(parts + n * input.parts, input.parts)) {
            for (int axis = 0; axis < 3; ++axis) field[axis] += part[axis];
            potential += part[3];
          }
          if (input.mesh != nullptr) {
            for (int along = 0; along < 3; ++along) {
              for (int axis = 0; axis < 3; ++axis)
                field[axis] -= smooth[n][along] * gradients[along][axis];
            }
            potential += smooth[n][3] + level;
          }
          for (int axis = 0; axis < 3; ++axis) values.field[batch[n]][axis] = field[axis];
          values.potential[batch[n]] = potential;
        }
      });
}

void PointWorker::solve(const PointInput& input, std::size_t first, std::size_t end,
                        PointValues& values, const Callbacks& callbacks) {
  with_real(device_.compute.precision(), [&]<class Real>(Real) {
    for (const std::size_t size = reserve<Real>(input, end - first); first < end; first += size) {
      stop_if_cancelled(callbacks);
      const std::size_t count = std::min(size, end - first);
      const bool by_host = !input.order.empty();
      if (by_host) {
        place_on_host<Real>(input, input.order.subspan(first, count));
      } else {
        place_on_device(input, first, count);
      }
      start_sums<Real>(input, count, callbacks);
      const std::span batch = by_host ? input.order.subspan(first, count) : sort().list_batch();
      if (input.groups != nullptr) {
        in_chunks(batch.size(), points_per_chunk, [&](std::size_t from, std::size_t to) {
          for (std::size_t n = from; n < to; ++n)
            input.groups->correct(batch[n], input.term, values);
        });
      }
      if (input.mesh != nullptr) device_.mesh.queue().finish();
      device_.queue.finish();
      add_batch<Real>(input, batch, values);
    }
  });
}

}  // namespace cutcp
