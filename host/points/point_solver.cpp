#include <optional>

#include "cutcp/points.hpp"
#include "points/point_pipeline.hpp"
#include "points/point_reference.hpp"
#include "support/checks.hpp"

namespace cutcp {

class PointSolver::Impl {
 public:
  explicit Impl(const Engine& engine) {
    if (!engine.impl().devices().empty()) pipeline_.emplace(engine);
  }

  PointValues solve(const PointTask& task, const Callbacks& callbacks) {
    task.validate();
    require_host_memory(200 * static_cast<double>(task.points.size() + task.atoms.size()),
                        "the atoms and points");
    if (pipeline_ && !task.points.empty()) return pipeline_->solve(task, callbacks);
    PointValues values;
    for (const ReferenceSum& sum : reference_sums(task, callbacks)) {
      values.potential.push_back(sum.potential);
      values.field.push_back(sum.field);
    }
    return values;
  }

 private:
  std::optional<PointPipeline> pipeline_;  // none for the reference
};

PointSolver::PointSolver(const Device& device, const SolverOptions& options)
    : PointSolver(std::vector{device}, options) {}
PointSolver::PointSolver(const std::vector<Device>& devices, const SolverOptions& options)
    : PointSolver(Engine(devices, options)) {}
PointSolver::PointSolver(const Engine& engine) : impl_(std::make_unique<Impl>(engine)) {}
PointSolver::~PointSolver() = default;
PointSolver::PointSolver(PointSolver&&) noexcept = default;
PointSolver& PointSolver::operator=(PointSolver&&) noexcept = default;

PointValues PointSolver::solve(std::span<const Atom> atoms, std::span<const Vec3> points,
                               const Settings& settings, const Groups& groups,
                               const Callbacks& callbacks) {
  return impl_->solve({atoms, points, settings, groups}, callbacks);
}

}  // namespace cutcp
