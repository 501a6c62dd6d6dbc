#include "frames/accumulator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "frames/device_accumulator.hpp"
#include "frames/host_accumulator.hpp"
#include "solver/slab_plan.hpp"

namespace cutcp {

std::unique_ptr<Accumulator> make_accumulator(const std::vector<Device>& devices,
                                              const Lattice& lattice, const Settings& settings,
                                              const StatisticsOptions& statistics,
                                              const SolverOptions& options) {
  lattice.validate();
  settings.validate();
  if (!std::isfinite(statistics.threshold)) {
    throw InputError(fmt::format("the threshold must be finite, not {}", statistics.threshold));
  }
  const StatisticsTask task{lattice, settings, TallyParts::needed_for(statistics.wanted),
                            statistics.threshold};
  if (options.kernel == Kernel::reference && settings.potential != Potential::poisson_boltzmann) {
    return std::make_unique<HostAccumulator>(task, options.precision);
  }
  return std::make_unique<DeviceAccumulator>(task, devices, options);
}

std::vector<PlaneRange> tally_pieces(const Lattice& lattice) {
  constexpr std::int64_t piece_points = 1 << 18;
  const PlaneRange all = lattice.planes();
  return cut({&all, 1},
             static_cast<int>(std::max<std::int64_t>(piece_points / lattice.plane_points(), 1)));
}

}  // namespace cutcp
