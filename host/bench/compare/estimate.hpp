// How long something takes from one run to the next, and whether two such times really differ.
//
// One process's samples share its clocks, memory layout and neighbours, so they agree better than
// two processes do. The unit of evidence is therefore a run's median, never a sample.
#pragma once

#include <span>
#include <vector>

namespace cutcp::bench {

/// The standard deviation between runs that is assumed of even the quietest run.
inline constexpr double run_deviation_floor = 0.025;

struct Estimate {
  double seconds = 0;             ///< the geometric mean of the runs' medians
  double log_variance = 0;        ///< of log(seconds)
  double degrees_of_freedom = 0;  ///< of that variance; infinite where it is assumed
};

/// `runs` holds the samples of each run: at least one run, each with at least one sample.
Estimate estimate_time(std::span<const std::vector<double>> runs);

/// One time over another, with its 95% confidence interval. Over 1 is slower.
struct Ratio {
  double value = 1;
  double low = 1;
  double high = 1;

  bool slower() const { return low > 1; }
  bool faster() const { return high < 1; }
};

/// Welch's interval, on the logarithms of the times.
Ratio time_ratio(const Estimate& time, const Estimate& baseline);

/// The 97.5% quantile of Student's t, within 1% from two degrees of freedom up.
double student_t(double degrees_of_freedom);

}  // namespace cutcp::bench
