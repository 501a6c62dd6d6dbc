// What `tolerance` promises: the root mean square (RMS) of the error is at most the tolerance times
// the RMS of the values, or a floor where the values all but cancel.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

/// In e/Å for potentials, and in e/Å² for fields.
inline double error_floor(const Settings& settings, Precision precision) {
  return (precision == Precision::float32 ? 3e-7 : 3e-9) / settings.dielectric_constant();
}

inline double allowed_rms_error(double rms_value, const Settings& settings, Precision precision) {
  return std::max(settings.relative_tolerance() * rms_value, error_floor(settings, precision));
}

/// For a sum that has missed both, on a device that can do no better.
inline InputError needs_float64(double relative_error) {
  return InputError(fmt::format(
      "this potential all but cancels, so float32's rounding leaves a relative error of {:.1g}, "
      "and the device has no float64; use another `device`, `kernel` reference, or a larger "
      "`tolerance`",
      relative_error));
}

/// Sums over the values that were compared with a reference.
struct ErrorSquares {
  double errors = 0;
  double references = 0;
  double count = 0;

  void add(const ErrorSquares& more) {
    errors += more.errors;
    references += more.references;
    count += more.count;
  }
  double relative_l2_error() const { return references > 0 ? std::sqrt(errors / references) : 0; }
  double rms_error() const { return count > 0 ? std::sqrt(errors / count) : 0; }
  /// The short-range potential has no tolerance.
  bool meets_tolerance(const Settings& settings, Precision precision) const {
    return !settings.is_full_range() || count == 0 ||
           rms_error() <= allowed_rms_error(std::sqrt(references / count), settings, precision);
  }
};

}  // namespace cutcp
