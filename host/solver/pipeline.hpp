// A solve from end to end: start the mesh, sort the atoms, cut the lattice into slabs, and let each
// worker of each device take the next slab when it is free. Solver is this class without its
// instruments.
#pragma once

#include <deque>
#include <functional>
#include <span>

#include "compute/self_test.hpp"
#include "cutcp/solver.hpp"
#include "solver/worker.hpp"

namespace cutcp {

class Pipeline {
 public:
  static constexpr int workers_per_device = 2;

  Pipeline(const std::vector<Device>& devices, const SolverOptions& options);
  /// Waits for the meshes, whose commands may point into their plan.
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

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
  using Clock = double (opencl::Commands::*)() const;
  /// Of the last solve.
  SolveTimes times(Clock clock = &opencl::Commands::seconds_by_host);
  opencl::CommandLog commands_of(MapDevice& device);

  /// Builds the programs for a potential now, rather than in its first solve.
  void build_for(const Settings& settings);
  /// What every device has room for.
  MemoryLimits device_room() const;
  /// Starts the mesh and sorts the atoms, for a caller that drives the workers itself. The result
  /// lasts until the next call. A `tolerance` from probe() takes the place of the settings'.
  SolveInput prepare(std::span<const Atom> atoms, const Lattice& lattice, Settings settings,
                     MemoryLimits room, const Callbacks& callbacks = {},
                     std::optional<double> tolerance = {});
  /// Sums a few planes of what was just prepared with the settings' own tolerance. Returns
  /// what tighter_tolerance does.
  std::optional<double> probe(const SolveInput& input, const Settings& settings,
                              std::size_t busy_workers = workers_per_device);
  /// That of the last solve.
  const Split& split() const { return split_; }

 private:
  using SlabWork = std::function<void(Worker& worker, std::size_t slab)>;

  struct Task {
    std::span<const Atom> atoms;
    const Settings& settings;
    PotentialForm form;
    Charges charges;
    std::span<const Atom> strays;  // not among the atoms
  };

  void self_test(const Task& task);
  SolveInput start(const Task& task, const Lattice& lattice, MemoryLimits room,
                   const Callbacks& callbacks);
  void start_meshes(const Task& task, SolveInput& input, const Callbacks& callbacks);
  void bin(const Task& task, SolveInput& input);
  void upload_direct_sum(const Task& task, SolveInput& input);
  int slabs_for(const Lattice& lattice, bool can_cancel) const;
  void fill(const SolveInput& input, Map& map, const Callbacks& callbacks);
  /// False if the precision is float64 already, or a device lacks it.
  bool stream_in_float64(std::span<const Atom> atoms, const Lattice& lattice, Settings settings,
                         double tolerance, std::span<const PlaneRange> ranges, const SlabSink& sink,
                         const Callbacks& callbacks);
  void share_out(const SolveInput& input, std::span<const PlaneRange> slabs, const SlabWork& work,
                 const std::function<void()>& on_failure);

  SolverOptions options_;
  Precision precision_;
  Instruments instruments_;
  SelfTests self_tests_;
  SolveTimes host_times_;
  std::deque<MapDevice> devices_;
  std::optional<CellGrid> grid_;
  std::optional<TransferBuffer> bin_memory_;
  Bins bins_;
  ClosePoints close_points_;
  Charges charges_;
  Split split_;
  std::optional<MeshPlan> mesh_;
  std::optional<DirectPlan> direct_;
  std::deque<Worker> workers_;
  std::unique_ptr<Pipeline> in_float64_;  // from the first map that all but cancels
  bool last_was_in_float64_ = false;
};

}  // namespace cutcp
