// Holding a device under load, with every solve checked and its sensor read.
#pragma once

#include "bench/measure/checking.hpp"
#include "bench/measure/sensors.hpp"

namespace cutcp::bench {

/// A load's course over time, in memory that does not grow.
class History {
 public:
  static constexpr std::size_t most_intervals = 120;

  /// `seconds` is how long the load is meant to last.
  History(double seconds, const Sensor& sensor);

  /// Times are in seconds since the load began, and rise.
  void add_reading(double time, const Reading& reading);
  /// `time` is when the last of these solves ended.
  void add_solves(double time, std::int64_t solves);

  /// `pairs` are those of one solve. There must have been a solve.
  SustainedRecord throughput(std::int64_t pairs) const;
  EnergyRecord energy(std::int64_t pairs) const;

 private:
  struct Sum {
    double total = 0;
    double weight = 0;

    void add(std::optional<double> value, double its_weight = 1);
    std::optional<double> mean_since(const Sum& earlier) const;
  };

  /// Everything is summed from the start, so an interval is the difference of two of these.
  struct Totals {
    double time = 0;
    std::int64_t solves = 0;
    Sum counted_watts;  ///< from the energy counter, weighted by time
    Sum watts, clock_mhz, memory_clock_mhz, celsius;

    std::optional<double> watts_since(const Totals& earlier) const;
  };

  std::vector<SustainedInterval> series() const;

  double interval_seconds_;
  std::vector<Totals> marks_{{}};  // where intervals end, after the start
  Totals now_;
  std::optional<std::pair<double, double>> last_counter_;  // time and joules
  EnergyRecord energy_;
};

/// The checker's standard must be verified. At each report of progress, the result holds all that
/// was measured so far.
void sustain(Pipeline& pipeline, Checker& checker, const RowTask& row, double seconds,
             const Callbacks& callbacks, Result& result);

}  // namespace cutcp::bench
