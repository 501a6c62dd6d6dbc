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
    : impl_(std::make_unique<Impl>(devices, options)) {}
Solver::~Solver() = default;
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;

Map Solver::solve(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings) {
  settings.validate();
  Map map = make_map(lattice);
  solve_into(atoms, map, settings);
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
                    const SlabSink& sink) {
  const PlaneRange all = lattice.planes();
  impl_->stream(atoms, lattice, settings, {&all, 1}, sink);
}

}  // namespace cutcp
