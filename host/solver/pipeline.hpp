// From the engine's sum to a map: sort the atoms into bins, cut the lattice into slabs, and let
// each worker of each device take the next slab when it is free. Solver is this class without its
// instruments.
#pragma once

#include "solver/cancellation.hpp"
#include "solver/worker.hpp"

namespace cutcp {

/// The part of a frame's preparation that any thread can do, while earlier frames are summed.
struct SortedAhead {
  std::optional<Charges> charges;  ///< until the atoms are used
  std::unique_ptr<MeshAtoms> atoms;
};

/// What a caller that drives the workers itself asks of a solve.
struct SolveTerms {
  MemoryLimits room;
  double excluded_value = 0;
  std::optional<double> tolerance;  ///< in place of the settings', and with no limit on it
  SortedAhead* ahead = nullptr;
};

class Pipeline {
 public:
  static constexpr int workers_per_device = 2;

  explicit Pipeline(const Engine& engine, const KernelParameters& parameters = {});
  /// With an engine of its own, whose events have times.
  Pipeline(const std::vector<Device>& devices, const SolverOptions& options)
      : Pipeline(Engine(std::make_shared<Engine::Impl>(devices, options, true))) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  Precision precision() const { return engine_.precision(); }
  /// What every device has room for.
  MemoryLimits room() const { return engine_.room(); }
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
  const Split& split() const { return sum_.split; }

  /// Builds the programs for a potential now, rather than in its first solve.
  void build_for(const Settings& settings);
  /// Any thread may call it at any time. It does nothing for a sum without a mesh.
  void sort_ahead(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                  SortedAhead& ahead);
  /// Starts the mesh and sorts the atoms. The result lasts until the next call.
  SolveInput prepare(std::span<const Atom> atoms, const Lattice& lattice, Settings settings,
                     const SolveTerms& terms, const Callbacks& callbacks = {});
  /// Of what was just prepared.
  ExpectedError expected_error(const SolveInput& input) const {
    return {sum_.charges, sum_.split, input.lattice, sum_.settings, precision()};
  }
  /// Sums a few planes of what was just prepared. Returns what tighter_tolerance does.
  std::optional<double> probe(const SolveInput& input,
                              std::size_t busy_workers = workers_per_device);
  /// Streams a map that all but cancels, with the `terms`' tolerance from probe().
  void stream_exactly(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                      const SolveTerms& terms, std::span<const PlaneRange> ranges,
                      const SlabSink& sink, const Callbacks& callbacks);

 private:
  using SlabWork = std::function<void(Worker& worker, std::size_t slab)>;

  SolveInput start(const Sum& sum, MemoryLimits room, const Callbacks& callbacks);
  bool passes_self_test(std::size_t device);
  Slab solve_staged(Worker& worker, const SolveInput& input, PlaneRange planes, bool poisoned);
  PlaneSource planes_of(const SolveInput& input, std::size_t busy_workers);
  int slabs_for(const Lattice& lattice, bool can_cancel) const;
  void fill(const SolveInput& input, Map& map, const Callbacks& callbacks);
  void stream_slabs(const SolveInput& input, std::span<const PlaneRange> ranges,
                    const SlabSink& sink);
  void stream_reference(std::span<const Atom> atoms, const Lattice& lattice,
                        const Settings& settings, std::span<const PlaneRange> ranges,
                        const SlabSink& sink);
  /// Null if the precision is float64 already, or a device lacks it.
  Pipeline* in_float64();
  void share_out(const SolveInput& input, std::span<const PlaneRange> slabs, const SlabWork& work,
                 const std::function<void()>& on_failure);

  Engine owner_;
  Engine::Impl& engine_ = owner_.impl();
  Instruments instruments_;
  SolveTimes host_times_;
  std::deque<MapDevice> devices_;
  Sum sum_;
  std::optional<CellGrid> grid_;
  std::optional<TransferBuffer> bin_memory_;
  Bins bins_;
  ClosePoints close_points_;
  std::deque<Worker> workers_;
  std::unique_ptr<Pipeline> in_float64_;  // from the first map that all but cancels
  bool last_was_in_float64_ = false;
};

/// A sink that copies each slab to its place in the map.
SlabSink into(Map& map, const Callbacks& callbacks);

}  // namespace cutcp
