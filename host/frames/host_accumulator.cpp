#include "frames/host_accumulator.hpp"

#include <algorithm>

#include "model/reference.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

double bytes_per_point(TallyParts parts) {
  RunningStatistics one;
  clear(one, 1, parts);
  std::size_t bytes = 0;
  one.for_each_array([&](const auto& array) { bytes += std::span(array).size_bytes(); });
  return static_cast<double>(bytes);
}

}  // namespace

HostAccumulator::HostAccumulator(const StatisticsTask& task, Precision precision)
    : task_(task), precision_(precision) {
  require_host_memory(bytes_per_point(task.parts) * static_cast<double>(task.lattice.points()),
                      "keeping the statistics");
  clear(whole_, task.lattice.points(), task.parts);
}

void HostAccumulator::add(const FrameInput& frame, const Callbacks& /*callbacks*/) {
  const Lattice& lattice = task_.lattice;
  const Reference reference(frame.atoms, lattice, task_.settings_in(frame.cell));
  for (const PlaneRange& planes : tally_pieces(lattice)) {
    potential_.resize(value_size(precision_) * lattice.plane_points() * planes.count);
    reference.fill(planes, precision_, excluded_mark, potential_);
    add_frame(whole_, Slab::view(lattice, planes, precision_, potential_.data()).values,
              lattice.plane_points() * planes.first, task_.threshold);
  }
}

void HostAccumulator::read(PlaneRange planes, TallyParts parts, RunningStatistics& tally) {
  const std::size_t first = task_.lattice.plane_points() * planes.first;
  clear(tally, task_.lattice.plane_points() * planes.count, parts);
  const auto copy = [&](auto array) {
    auto& part = tally.*array;
    if (!part.empty()) std::copy_n(&(whole_.*array)[first], part.size(), part.begin());
  };
  copy(&RunningStatistics::count);
  copy(&RunningStatistics::mean);
  copy(&RunningStatistics::squares);
  copy(&RunningStatistics::minimum);
  copy(&RunningStatistics::maximum);
  copy(&RunningStatistics::above);
}

void HostAccumulator::reset() {
  clear(whole_, task_.lattice.points(), task_.parts);
}

}  // namespace cutcp
