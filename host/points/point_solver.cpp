#include <fmt/core.h>

#include <optional>

#include "cutcp/points.hpp"
#include "points/pairs.hpp"
#include "points/point_reference.hpp"
#include "points/waves.hpp"
#include "support/checks.hpp"

namespace cutcp {

class PointSolver::Impl {
 public:
  Impl(const std::vector<Device>& devices, const SolverOptions& options) {
    if (options.kernel != Kernel::reference) summer_.emplace(devices, options);
  }

  PointValues solve(const PointTask& task, const Callbacks& callbacks) {
    task.validate();
    const std::size_t count = task.points.size();
    // Asking takes longer than a small solve.
    if (const std::size_t things = count + task.atoms.size(); things > 1'000'000) {
      require_host_memory(200 * static_cast<double>(things), "the atoms and points");
    }
    PointValues values{std::vector<double>(count), std::vector<Vec3>(count)};
    if (count == 0) return values;
    if (summer_) {
      on_devices(task, callbacks, values);
      return values;
    }
    const std::vector<ReferenceSum> sums = reference_sums(task, callbacks);
    for (std::size_t n = 0; n < count; ++n) {
      values.potential[n] = sums[n].potential;
      values.field[n] = sums[n].field;
    }
    return values;
  }

 private:
  void on_devices(const PointTask& task, const Callbacks& callbacks, PointValues& values) {
    constexpr double least_single_tolerance = 1e-5;
    if (task.settings.is_full_range() && summer_->precision() == Precision::float32 &&
        task.settings.tolerance < least_single_tolerance) {
      throw InputError(
          fmt::format("a `tolerance` under {} needs `precision` double", least_single_tolerance));
    }
    const Interaction interaction(task);
    summer_->begin(pair_defines(task, *summer_), callbacks);
    add_pairs(task, interaction, *summer_, values);
    if (task.is_ewald()) add_waves(task, interaction, *summer_, values);
    values.kernel_seconds = summer_->kernel_seconds();
  }

  std::optional<Summer> summer_;  // none for the reference
};

PointSolver::PointSolver(const Device& device, const SolverOptions& options)
    : PointSolver(std::vector{device}, options) {}
PointSolver::PointSolver(const std::vector<Device>& devices, const SolverOptions& options)
    : impl_(std::make_unique<Impl>(devices, options)) {}
PointSolver::~PointSolver() = default;
PointSolver::PointSolver(PointSolver&&) noexcept = default;
PointSolver& PointSolver::operator=(PointSolver&&) noexcept = default;

PointValues PointSolver::solve(std::span<const Atom> atoms, std::span<const Vec3> points,
                               const Settings& settings, const Groups& groups,
                               const Callbacks& callbacks) {
  return impl_->solve({atoms, points, settings, groups}, callbacks);
}

}  // namespace cutcp
