// Statistics of the reference sum. It uses no device.
#pragma once

#include "frames/accumulator.hpp"

namespace cutcp {

class HostAccumulator : public Accumulator {
 public:
  /// Each frame's map is rounded to `precision`, as a solver would deliver it.
  HostAccumulator(const StatisticsTask& task, Precision precision);

  void add(const FrameInput& frame, const Callbacks& callbacks) override;
  void read(PlaneRange planes, TallyParts parts, RunningStatistics& tally) override;
  TallyParts parts() const override { return task_.parts; }
  void reset() override;

 private:
  StatisticsTask task_;
  Precision precision_;
  RunningStatistics whole_;
  std::vector<std::byte> potential_;  // of one piece
};

}  // namespace cutcp
