#include "model/potential.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

PairTerm short_range_term(const PotentialForm& form, double r) {
  if (r <= on_atom_distance) return {};
  const double u = std::min(r * r / (form.reach * form.reach), 1.0);
  return {(1 - u) * (1 - u) / r, (1 - u) * (1 + 3 * u) / (r * r * r)};
}

PairTerm screened_term(const PotentialForm& form, double r) {
  if (r <= on_atom_distance) return {};
  const double potential = (form.screening == 0 ? 1 : std::exp(-form.screening * r)) / r;
  return {potential, potential * (1 + form.screening * r) / (r * r)};
}

PairTerm smeared_term(const PotentialForm& form, double r) {
  const double rate = 1 / (std::numbers::sqrt2 * form.smear);
  const double peak = 2 * rate * std::numbers::inv_sqrtpi;
  const double x2 = rate * rate * r * r;
  // Close to the atom the slope would cancel to nothing, so there both are series.
  if (x2 < 1e-4) {
    return {peak * (1 - x2 / 3 + x2 * x2 / 10),
            2 * peak * rate * rate * (1.0 / 3 - x2 / 5 + x2 * x2 / 14)};
  }
  const double potential = std::erf(rate * r) / r;
  return {potential, (potential - peak * std::exp(-x2)) / (r * r)};
}

PotentialForm in_vacuum(const Settings& settings) {
  switch (settings.potential) {
    case Potential::short_range:
      return {"short_range_term", short_range_term, settings.cutoff_radius()};
    case Potential::coulomb:
      return {.kernel_term = settings.smear > 0 ? "smeared_term" : "coulomb_term",
              .term_at = settings.smear > 0 ? smeared_term : screened_term,
              .smear = settings.smear,
              .tolerance = settings.relative_tolerance()};
    case Potential::screened:
      // The near part is a difference of terms that grow as exp(r / λ).
      return {.kernel_term = "screened_term",
              .term_at = screened_term,
              .screening = 1 / settings.debye_length,
              .tolerance = settings.relative_tolerance(),
              .longest_split = 2 * settings.debye_length};
    case Potential::poisson_boltzmann:
      throw InputError(
          "`potential` pb is no sum over the atoms, and gives only maps; in the library, use "
          "PbSolver");
  }
  throw InputError("`potential` is none of short, coulomb, screened and pb");
}

}  // namespace

PotentialForm form_of(const Settings& settings) {
  PotentialForm form = in_vacuum(settings);
  form.charge_scale = 1 / settings.dielectric_constant();
  return form;
}

void require_precision(const PotentialForm& form, Precision precision) {
  constexpr double least_single_tolerance = 1e-5;
  if (precision == Precision::float32 && form.tolerance > 0 &&
      form.tolerance < least_single_tolerance) {
    throw InputError(
        fmt::format("a `tolerance` under {} needs `precision` double", least_single_tolerance));
  }
}

}  // namespace cutcp
