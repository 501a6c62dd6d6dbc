#include "bench/measure/limit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/sources.hpp"
#include "layout.h"
#include "opencl/context.hpp"
#include "opencl/launch.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

// Long enough for the host's clock, which is used because some devices' own is wrong.
constexpr double launch_seconds = 0.02;
constexpr int timed_launches = 5;
// Mesa's CPU driver ends any loop after 65,535 trips.
constexpr int most_trips = 1 << 15;
// Enough to fill any device many times over. Its count of compute units may be untrue.
constexpr std::size_t most_groups = 1 << 15;

struct Probe {
  int width;
  int chains;
  int unroll;
  int work_group;
};

// Chains must be enough to hide the latency, and few enough to stay in registers. A vector of 16
// takes one register with AVX-512, two with AVX2 and four with NEON, and twice that in float64.
std::vector<Probe> probes_for(const Device& device) {
  if (device.type != DeviceType::cpu) return {{1, 8, 64, 256}};
  return {
      {VECTOR_WIDTH, 12, 8, 1}, {VECTOR_WIDTH, 6, 8, 1}, {VECTOR_WIDTH, 3, 8, 1}, {1, 8, 8, 64}};
}

double peak_rate(opencl::Context& context, Precision precision, const Probe& probe,
                 const char* name) {
  const opencl::ProgramSource source{
      "peaks", program_text(embedded_sources(), "peaks"),
      arithmetic_options(context.device(), precision, Instructions::vendor, 0) +
          fmt::format(" -DWIDE={:d} -DCHAINS={} -DUNROLL={}", probe.width > 1, probe.chains,
                      probe.unroll)};
  cl::Kernel kernel = context.kernel(source, name);
  const opencl::WorkGroup group{std::min(probe.work_group, context.max_work_group(kernel))};
  opencl::WorkItems items{static_cast<std::size_t>(group.size)};
  const cl::Buffer out = context.buffer(probe.width * value_size(precision));
  const cl::CommandQueue queue = context.queue();

  const auto seconds_for = [&](cl_int trips) {
    if (precision == Precision::float32) {
      opencl::set_arguments(kernel, 0, out, trips, 0.999F, 0.001F);
    } else {
      opencl::set_arguments(kernel, 0, out, trips, 0.999, 0.001);
    }
    const Stopwatch stopwatch;
    CHECK_ERROR("clWaitForEvents", opencl::launch(queue, kernel, items, group).wait());
    return stopwatch.seconds();
  };
  int trips = 16;
  seconds_for(trips);  // Some drivers compile at the first launch.
  // Twice, since a launch may have been interrupted.
  const auto lasts = [&](double seconds) {
    if (seconds_for(trips) < seconds) return false;
    return seconds_for(trips) >= seconds;
  };
  while (items.count < most_groups * group.size && !lasts(launch_seconds)) items.count *= 2;
  while (trips < most_trips && !lasts(launch_seconds)) trips *= 2;
  double fastest = seconds_for(trips);
  for (int i = 1; i < timed_launches; ++i) fastest = std::min(fastest, seconds_for(trips));
  return static_cast<double>(items.count) * probe.width * probe.chains * probe.unroll * trips /
         fastest;
}

}  // namespace

LimitRecord raise_limit(LimitRecord limit, const Device& device, Precision precision) {
  opencl::Context context(device);
  for (const Probe& probe : probes_for(device)) {
    limit.rsqrt_per_second =
        std::max(limit.rsqrt_per_second, peak_rate(context, precision, probe, "peak_rsqrt"));
    limit.fma_per_second =
        std::max(limit.fma_per_second, peak_rate(context, precision, probe, "peak_fma"));
  }
  return limit;
}

}  // namespace cutcp::bench
