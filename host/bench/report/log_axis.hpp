// A logarithmic axis. GPUs and CPUs lie two decades apart, so a linear one would show only GPUs.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace cutcp::bench {

/// Whole decades, from below the least value to the greatest or above.
class LogAxis {
 public:
  /// `values` is not empty, and holds positive numbers.
  explicit LogAxis(const std::vector<double>& values) {
    const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
    first_ = static_cast<int>(std::ceil(std::log10(*least))) - 1;
    last_ = static_cast<int>(std::ceil(std::log10(*greatest)));
  }

  /// From 0 at the first tick to 1 at the last.
  double position(double value) const { return (std::log10(value) - first_) / (last_ - first_); }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int decade = first_; decade <= last_; ++decade) values.push_back(std::pow(10.0, decade));
    return values;
  }

 private:
  int first_;
  int last_;
};

}  // namespace cutcp::bench
