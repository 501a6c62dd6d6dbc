#include "cli/shared_solve.hpp"

namespace cutcp::cli {

void stream_on_cluster(Cluster& cluster, Pipeline& pipeline, std::span<const Atom> atoms,
                       const Lattice& lattice, const Settings& settings, const SlabSink& sink) {
  const int thickness = pipeline.stream_thickness(lattice, cluster.size());
  const auto owner = [&](int plane) { return plane / thickness % cluster.size(); };
  const PlaneRange all = lattice.planes();
  std::vector<PlaneRange> own = cut({&all, 1}, thickness);
  std::erase_if(own, [&](PlaneRange planes) { return owner(planes.first) != cluster.rank(); });

  if (!cluster.leads()) {
    // A device with little memory cuts its slabs thinner, so each says which planes it holds.
    pipeline.stream(atoms, lattice, settings, own, [&](const Slab& slab) {
      cluster.send(0, std::as_bytes(std::span(&slab.planes, 1)));
      cluster.send(0, slab.bytes());
    });
    return;
  }

  int next_plane = 0;
  std::vector<std::byte> received;
  const auto receive_up_to = [&](int plane) {
    while (next_plane < plane) {
      PlaneRange planes;
      cluster.receive(owner(next_plane), std::as_writable_bytes(std::span(&planes, 1)));
      received.resize(lattice.plane_points() * planes.count * value_size(pipeline.precision()));
      cluster.receive(owner(next_plane), received);
      sink(Slab::view(lattice, planes, pipeline.precision(), received.data()));
      next_plane = planes.end();
    }
  };
  pipeline.stream(atoms, lattice, settings, own, [&](const Slab& slab) {
    receive_up_to(slab.planes.first);
    sink(slab);
    next_plane = slab.planes.end();
  });
  receive_up_to(all.end());
}

}  // namespace cutcp::cli
