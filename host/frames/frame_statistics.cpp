#include "cutcp/error.hpp"
#include "cutcp/statistics.hpp"
#include "frames/accumulator.hpp"
#include "solver/slab_plan.hpp"

namespace cutcp {

class FrameStatistics::Impl {
 public:
  Lattice lattice;
  Precision precision;
  std::set<Statistic> wanted;
  std::unique_ptr<Accumulator> accumulator;
  std::int64_t frames = 0;
  RunningStatistics tally;  // of one piece

  void require_wanted(Statistic statistic) const {
    if (statistic == Statistic::count || wanted.contains(statistic)) return;
    throw InputError("that statistic is not kept; list it in StatisticsOptions::wanted");
  }

  void evaluate(Statistic statistic, PlaneRange planes, std::span<std::byte> out) {
    accumulator->read(planes, TallyParts::needed_for({statistic}), tally);
    tally.evaluate(statistic, precision, out);
  }
};

FrameStatistics::FrameStatistics(const std::vector<Device>& devices, const Lattice& lattice,
                                 const Settings& settings, const StatisticsOptions& statistics,
                                 const SolverOptions& options)
    : impl_(std::make_unique<Impl>(
          Impl{lattice, options.precision, statistics.wanted,
               make_accumulator(devices, lattice, settings, statistics, options)})) {}
FrameStatistics::~FrameStatistics() = default;
FrameStatistics::FrameStatistics(FrameStatistics&&) noexcept = default;
FrameStatistics& FrameStatistics::operator=(FrameStatistics&&) noexcept = default;

void FrameStatistics::add(std::span<const Atom> atoms, const std::optional<Cell>& cell,
                          const Callbacks& callbacks, std::span<const double> radii) {
  impl_->accumulator->add({atoms, cell, radii}, callbacks);
  ++impl_->frames;
}

std::int64_t FrameStatistics::frames() const {
  return impl_->frames;
}

Map FrameStatistics::result(Statistic statistic) {
  impl_->require_wanted(statistic);
  Map map(impl_->lattice, impl_->precision);
  for (const PlaneRange& planes : tally_pieces(impl_->lattice)) {
    impl_->evaluate(statistic, planes, map.bytes(planes));
  }
  return map;
}

void FrameStatistics::stream(Statistic statistic, const SlabSink& sink) {
  impl_->require_wanted(statistic);
  const Lattice& lattice = impl_->lattice;
  std::vector<std::byte> values;
  for (const PlaneRange& planes : tally_pieces(lattice)) {
    values.resize(value_size(impl_->precision) * lattice.plane_points() * planes.count);
    impl_->evaluate(statistic, planes, values);
    sink(Slab::view(lattice, planes, impl_->precision, values.data()));
  }
}

void FrameStatistics::read(PlaneRange planes, RunningStatistics& running) {
  require_inside(planes, impl_->lattice);
  impl_->accumulator->read(planes, impl_->accumulator->parts(), running);
}

void FrameStatistics::reset() {
  impl_->accumulator->reset();
  impl_->frames = 0;
}

}  // namespace cutcp
