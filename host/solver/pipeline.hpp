// A solve from end to end: bin the atoms, cut the lattice into slabs, and let each worker of each
// device take the next slab when it is free. Solver is this class without its instruments.
#pragma once

#include <deque>
#include <functional>
#include <span>

#include "cutcp/solver.hpp"
#include "solver/worker.hpp"

namespace cutcp {

class Pipeline {
 public:
  static constexpr int workers_per_device = 2;

  Pipeline(const std::vector<Device>& devices, const SolverOptions& options);

  Precision precision() const { return precision_; }
  /// None for the reference kernel.
  std::deque<MapDevice>& devices() { return devices_; }
  /// Worker i belongs to device i % devices().size().
  std::deque<Worker>& workers() { return workers_; }
  Instruments instruments() const { return instruments_; }
  void set_instruments(Instruments instruments) { instruments_ = instruments; }
  /// Fills the devices' buffers for the map with NaN, so that nothing is left of the last solve.
  void poison();

  /// Pinned, where that helps.
  Map make_map(const Lattice& lattice);
  /// In the memory of a map that was dropped, if there is one.
  Map pooled_map(const Lattice& lattice);
  void solve_into(std::span<const Atom> atoms, Map& map, const Settings& settings,
                  const Callbacks& callbacks = {});
  /// Solves only `ranges`, whose slabs reach the sink in that order.
  void stream(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
              std::span<const PlaneRange> ranges, const SlabSink& sink,
              const Callbacks& callbacks = {});
  /// Of the last solve.
  SolveTimes times();
  opencl::CommandLog commands_of(MapDevice& device);

  /// Builds the programs for a potential now, rather than in its first solve.
  void build_for(const Settings& settings);
  /// What every device has room for.
  MemoryLimits device_room() const;
  /// Bins the atoms and starts the mesh, for a caller that drives the workers itself. The result
  /// must be gone before the atoms are, and before the next call.
  SolveInput prepare(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                     MemoryLimits room);

 private:
  using SlabWork = std::function<void(Worker& worker, std::size_t slab)>;

  void start_meshes(std::span<const Atom> atoms, const Lattice& lattice);
  int slabs_for(const Lattice& lattice, bool can_cancel) const;
  void share_out(const SolveInput& input, std::span<const PlaneRange> slabs, const SlabWork& work,
                 const std::function<void()>& on_failure);

  Precision precision_;
  Instruments instruments_;
  SolveTimes host_times_;
  std::deque<MapDevice> devices_;
  std::optional<CellGrid> grid_;
  std::optional<TransferBuffer> bin_memory_;
  Bins bins_;
  MeshInput mesh_;
  SideThread mesh_thread_;
  std::deque<Worker> workers_;
};

}  // namespace cutcp
