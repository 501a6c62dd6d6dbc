#include "pb/pb_pipeline.hpp"

namespace cutcp {

class PbSolver::Impl : public PbPipeline {
 public:
  explicit Impl(const Engine& engine)
      : PbPipeline(engine),
        room(engine.impl().devices().front().compute.room()),
        precision(engine.impl().precision()) {}

  MemoryLimits room;
  Precision precision;
};

PbSolver::PbSolver(const Engine& engine) : impl_(std::make_unique<Impl>(engine)) {}
PbSolver::PbSolver(const Device& device, const SolverOptions& options)
    : PbSolver(Engine({device}, options)) {}
PbSolver::~PbSolver() = default;
PbSolver::PbSolver(PbSolver&&) noexcept = default;
PbSolver& PbSolver::operator=(PbSolver&&) noexcept = default;

Map PbSolver::solve(std::span<const Atom> atoms, std::span<const double> radii,
                    const Lattice& lattice, const Settings& settings, const Callbacks& callbacks) {
  return impl_->solve({atoms, radii, settings}, lattice, impl_->room, callbacks);
}

const PbSteps& PbSolver::steps() const {
  return impl_->steps();
}

Verification PbSolver::verify(std::span<const Atom> atoms, std::span<const double> radii,
                              const Map& map, const Settings& settings,
                              const Callbacks& callbacks) {
  const PbTask task{atoms, radii, settings};
  PbCheck check(task, impl_->precision);
  impl_->solve(task, map.lattice(), impl_->room, callbacks, &check);
  check.check(map);
  return check.result();
}

}  // namespace cutcp
