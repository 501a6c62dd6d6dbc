#include "mesh/mesh_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/window.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"

namespace cutcp {

MeshPlan::MeshPlan(ComputeDevice& device)
    : precision_(device.precision()),
      spectrum_(precision_),
      atoms_(std::make_unique<MeshAtoms>(device)) {}

void MeshPlan::plan(const MeshLayout& layout, const Split& split, const PotentialForm& form) {
  const auto windows = [](const MeshAxis& axis) {
    return std::array{axis.period, axis.source_first, axis.source(), axis.target()};
  };
  if (!std::ranges::equal(layout.axes, layout_.axes, {}, windows, windows)) matrices_.reset();
  layout_ = layout;
  window_ = split.grade.window;
  screening_ = form.screening;
  charge_scale_ = form.charge_scale;
  if (!matrices_) matrices_ = make_matrices();
  if (near_ && !near_->suits(split, form)) near_.reset();
  if (!near_ && split.has_near_part()) near_.emplace(split, form);
  spectrum_.update(layout, split, form, near());
}

// These are Hartley's waves, cos + sin, in the order that kernels/convolve.cl draws. A window that
// is longer than the period simply wraps around.
RealTable MeshPlan::make_matrices() const {
  const std::array<MeshTransform, 6> transforms = layout_.transforms();
  std::vector<double> values(transforms.back().end_value());
  for (int n = 0; n < 6; ++n) {
    const MeshTransform& transform = transforms[n];
    const MeshAxis& axis = layout_.axes[2 - n % 3];
    const bool to_waves = n < 3;
    std::vector<double> hartley(axis.period);
    for (int phase = 0; phase < axis.period; ++phase) {
      hartley[phase] =
          std::numbers::sqrt2 * std::sin(std::numbers::pi * (2.0 * phase / axis.period + 0.25));
    }
    const int first = to_waves ? axis.source_first % axis.period + axis.period : 0;
    for (int slot = 0; slot < axis.waves(); ++slot) {
      const int size = axis.wave_pairs() - 1 - slot / 2;
      const int wave = slot % 2 == 0 || size == 0 ? size : axis.period - size;
      const double weight = size == 0 && !to_waves ? 0.5 : 1;
      int phase = wave * first % axis.period;
      for (int point = 0; point < (to_waves ? axis.source() : axis.target()); ++point) {
        const std::size_t from = to_waves ? point : slot;
        const std::size_t to = to_waves ? slot : point;
        constexpr std::size_t panel = MeshTransform::panel;
        values[transform.first_value + (to / panel * transform.from + from) * panel + to % panel] =
            weight * hartley[phase];
        phase += phase + wave < axis.period ? wave : wave - axis.period;
      }
    }
  }
  return make_table(values, precision_);
}

// Interpolating blurs a potential. Far from its charge, that leaves Coulomb's as it is, and scales
// a screened one as it would a wave with an imaginary wave number.
RealTable MeshPlan::table_of(std::span<const Atom> strays) const {
  const double per_spacing = layout_.axes[0].gradient[0];
  std::vector<double> values;
  for (const auto& [position, charge] : strays) {
    constexpr int points_before_origin = window_width / 2 - 1;
    for (const double x : difference(position, layout_.origin))
      values.push_back(x * per_spacing + points_before_origin);
    values.push_back(charge * charge_scale_ * per_spacing *
                     window_transform(window_, screening_per_spacing()));
  }
  return make_table(values, precision_);
}

bool MeshPlan::is_large() const {
  return sizes_.points + sizes_.waves > std::size_t{1'000'000'000};
}

void MeshPlan::set_charges(const Charges& charges, std::span<const Atom> strays,
                           const Callbacks& callbacks) {
  strays_ = table_of(strays);
  net_charge_ = charges.net * charge_scale_;
  sizes_ = layout_.sizes(charges.count, precision_);
  const auto& [x, y, z] = layout_.axes;
  if (is_large() && callbacks.warn && sizes_.total() > 2 * warned_bytes_) {
    warned_bytes_ = sizes_.total();
    warn(
        callbacks,
        fmt::format("the mesh has {} × {} × {} points and takes {} of device memory, so it may be "
                    "slow; a larger `tolerance` makes it smaller{}",
                    x.period, y.period, z.period, format_bytes(static_cast<double>(sizes_.total())),
                    layout_.periodic ? "" : ", and so does removing stray atoms"));
  }
}

void MeshPlan::set_atoms(std::span<const Atom> atoms, std::unique_ptr<MeshAtoms>* sorted) {
  if (sorted != nullptr) return atoms_.swap(*sorted);
  atoms_->sort(layout_, atoms, charge_scale_);
}

}  // namespace cutcp
