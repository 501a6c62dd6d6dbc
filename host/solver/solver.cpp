#include "cutcp/solver.hpp"

#include "solver/pipeline.hpp"

namespace cutcp {

class Solver::Impl : public Pipeline {
 public:
  using Pipeline::Pipeline;
};

Solver::Solver(const Device& device, const SolverOptions& options)
    : Solver(std::vector{device}, options) {}
Solver::Solver(const std::vector<Device>& devices, const SolverOptions& options)
    : Solver(Engine(devices, options)) {}
Solver::Solver(const Engine& engine, const KernelParameters& parameters)
    : impl_(std::make_unique<Impl>(engine, parameters)) {
  impl_->set_instruments(
      {.poison = engine.impl().options().poison, .self_test = true, .refines = true});
}
Solver::~Solver() = default;
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;

void Solver::build_for(const Settings& settings) {
  settings.validate();
  impl_->build_for(settings);
}

Map Solver::solve(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                  const Callbacks& callbacks) {
  settings.validate();
  Map map = impl_->pooled_map(lattice);
  solve_into(atoms, map, settings, callbacks);
  return map;
}

Map Solver::make_map(const Lattice& lattice) {
  return impl_->make_map(lattice);
}

void Solver::solve_into(std::span<const Atom> atoms, Map& map, const Settings& settings,
                        const Callbacks& callbacks) {
  impl_->solve_into(atoms, map, settings, callbacks);
}

void Solver::stream(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                    const SlabSink& sink, const Callbacks& callbacks) {
  const PlaneRange all = lattice.planes();
  impl_->stream(atoms, lattice, settings, {&all, 1}, sink, callbacks);
}

void Solver::stream_planes(std::span<const Atom> atoms, const Lattice& lattice,
                           const Settings& settings, std::span<const PlaneRange> ranges,
                           const SlabSink& sink, const Callbacks& callbacks) {
  for (const PlaneRange& planes : ranges) require_inside(planes, lattice);
  impl_->stream(atoms, lattice, settings, ranges, sink, callbacks);
}

SolveTimes Solver::times() {
  return impl_->times();
}

}  // namespace cutcp
