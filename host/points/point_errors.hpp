// Whether the values of a sum at points keep their tolerance, and what would mend them.
#pragma once

#include "points/point_task.hpp"

namespace cutcp {

/// The RMS errors with which values of this size meet the tolerance.
struct AllowedErrors {
  double potential = 0, field = 0;
};

AllowedErrors allowed_errors(const PointValues& values, const Settings& settings,
                             Precision precision);

/// The accuracy with which a mesh would keep to them.
double needed_accuracy(AllowedErrors allowed, const Charges& charges, const Split& split,
                       const Settings& settings);

/// What rounding adds up to is smooth, so a few exact sums measure it. False if they would take
/// longer than a second solve.
bool rounds_little(const PointTask& task, const PointValues& values, AllowedErrors allowed);

/// Compares a sample with the reference, and throws InputError if float32 has missed.
void require_tolerance(const PointTask& task, const PointValues& values);

}  // namespace cutcp
