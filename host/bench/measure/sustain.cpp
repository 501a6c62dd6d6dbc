#include "bench/measure/sustain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "bench/measure/repeater.hpp"
#include "opencl/launch.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

constexpr std::chrono::milliseconds reading_period{250};
// Sensors average over up to a second, and NVML's counter moves only ten times a second.
constexpr double least_energy_seconds = 2;
constexpr double exact_counter_seconds = 5;
// Against this, the few milliseconds that a GPU waits for the host in each round count for little.
constexpr double round_seconds = 1;
constexpr double most_repeats = 1000;

// The solves that have ended since they were last taken.
struct Batch {
  double time = 0;
  std::int64_t solves = 0;
  opencl::CommandLog commands;
};

// In each round, one whole solve is followed by its repeats. They run on a thread of their own, so
// that the sensor is read while the device works.
class Load {
 public:
  /// Without a repeater, all solves are whole ones.
  Load(CheckedSolver& solver, Repeater* repeater, double seconds)
      : solver_(solver),
        repeater_(repeater),
        seconds_(seconds),
        thread_(std::async(std::launch::async, [this] { run(); })) {}
  ~Load() { stopping_ = true; }

  double seconds() const { return stopwatch_.seconds(); }

  /// Waits for up to one period. Throws what a solve threw.
  bool has_ended() {
    if (thread_.wait_for(reading_period) != std::future_status::ready) return false;
    thread_.get();
    return true;
  }

  Batch take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(batch_, {});
  }

 private:
  void run() {
    do {
      const double solve_seconds = solver_.solve().solve;
      add(1, solver_.commands());
      const double time = std::min({round_seconds, seconds_ / 8, seconds_ - seconds()});
      const auto repeats = static_cast<int>(std::clamp(time / solve_seconds, 0.0, most_repeats));
      if (repeater_ == nullptr || repeats == 0) continue;
      solver_.atoms().rescale();
      add(repeats, repeater_->repeat(solver_.atoms(), repeats));
    } while (!stopping_ && last_end_ < seconds_);
  }

  void add(int solves, const opencl::CommandLog& commands) {
    const std::lock_guard lock(mutex_);
    batch_.time = last_end_ = seconds();
    batch_.solves += solves;
    batch_.commands.append(commands);
  }

  CheckedSolver& solver_;
  Repeater* repeater_;
  double seconds_;
  Stopwatch stopwatch_;
  double last_end_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  Batch batch_;
  std::future<void> thread_;  // last, so that it ends before all else goes
};

std::string progress_text(const SustainedRecord& so_far, const Result& result, double seconds) {
  const SustainedInterval& last = so_far.series.back();
  return fmt::format("holding the load: {:.0f} of {:g} s, {} solves per second, {} wrong{}",
                     so_far.seconds, seconds, format_figure(last.solves_per_second),
                     result.verification.solves_wrong,
                     last.watts ? fmt::format(", {:.0f} W", *last.watts) : "");
}

}  // namespace

void History::Sum::add(std::optional<double> value, double its_weight) {
  if (!value) return;
  total += *value * its_weight;
  weight += its_weight;
}

// A sensor that reads only 0 is not connected.
std::optional<double> History::Sum::mean_since(const Sum& earlier) const {
  if (!(total > earlier.total)) return std::nullopt;
  return (total - earlier.total) / (weight - earlier.weight);
}

std::optional<double> History::Totals::watts_since(const Totals& earlier) const {
  const std::optional<double> counted = counted_watts.mean_since(earlier.counted_watts);
  const std::optional<double> read = watts.mean_since(earlier.watts);
  const bool exact = counted_watts.weight - earlier.counted_watts.weight >= exact_counter_seconds;
  return counted && (exact || !read) ? counted : read;
}

History::History(double seconds, const Sensor& sensor)
    : interval_seconds_(std::min(1.0, seconds / 4)),
      energy_{.sensor = sensor.name, .reason = sensor.reason, .covers = sensor.covers} {}

void History::add_reading(double time, const Reading& reading) {
  if (reading.joules) {
    // A counter that went back was reset, and says nothing about that while.
    if (last_counter_ && *reading.joules >= last_counter_->second && time > last_counter_->first) {
      const double seconds = time - last_counter_->first;
      now_.counted_watts.add((*reading.joules - last_counter_->second) / seconds, seconds);
    }
    last_counter_ = {time, *reading.joules};
  }
  now_.watts.add(reading.watts);
  now_.clock_mhz.add(reading.clock_mhz);
  now_.memory_clock_mhz.add(reading.memory_clock_mhz);
  now_.celsius.add(reading.celsius);
  energy_.peak_celsius = std::max(energy_.peak_celsius, reading.celsius);
  std::vector<std::string>& reasons = energy_.throttle_reasons;
  for (const std::string& reason : reading.throttle_reasons) {
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
  }
}

// An interval ends with a solve, so that its rate is exact even where it holds only a few.
void History::add_solves(double time, std::int64_t solves) {
  now_.time = time;
  now_.solves += solves;
  if (time - marks_.back().time < interval_seconds_) return;
  marks_.push_back(now_);
  if (marks_.size() <= most_intervals) return;
  for (std::size_t i = 1; 2 * i < marks_.size(); ++i) marks_[i] = marks_[2 * i];
  marks_.resize(most_intervals / 2 + 1);
  interval_seconds_ = time / (most_intervals / 2.0);
}

// What follows the last mark is too short to stand alone, and joins the interval before it.
std::vector<SustainedInterval> History::series() const {
  std::vector<SustainedInterval> intervals;
  const std::size_t count = std::max<std::size_t>(marks_.size() - 1, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const Totals& start = marks_[i];
    const Totals& end = i + 1 < count ? marks_[i + 1] : now_;
    intervals.push_back({.end = end.time,
                         .solves_per_second = static_cast<double>(end.solves - start.solves) /
                                              (end.time - start.time),
                         .watts = end.watts_since(start),
                         .clock_mhz = end.clock_mhz.mean_since(start.clock_mhz),
                         .celsius = end.celsius.mean_since(start.celsius)});
  }
  return intervals;
}

EnergyRecord History::energy(std::int64_t pairs) const {
  EnergyRecord energy = energy_;
  energy.clock_mhz = now_.clock_mhz.mean_since({});
  energy.memory_clock_mhz = now_.memory_clock_mhz.mean_since({});
  if (energy.sensor.empty()) return energy;
  const std::optional<double> watts = now_.watts_since({});
  if (now_.time < least_energy_seconds) {
    energy.reason = fmt::format("the load lasted under {} s", least_energy_seconds);
  } else if (!watts) {
    energy.reason = energy.sensor + " gave neither energy nor power";
  } else {
    energy.watts = watts;
    const double joules = *watts * now_.time / static_cast<double>(now_.solves);
    energy.joules_per_solve = joules;
    if (pairs > 0) energy.pairs_per_joule = static_cast<double>(pairs) / joules;
  }
  return energy;
}

SustainedRecord History::throughput(std::int64_t pairs) const {
  SustainedRecord record{.seconds = now_.time, .solves = now_.solves, .series = series()};
  const double solves_per_second = static_cast<double>(now_.solves) / now_.time;
  if (pairs > 0) record.pairs_per_second = static_cast<double>(pairs) * solves_per_second;
  return record;
}

void sustain(Pipeline& pipeline, Checker& checker, const RowTask& row, double seconds,
             const Callbacks& callbacks, Result& result) {
  advance(callbacks, {"preparing the load for " + full_name(row.device)});
  const Sensor sensor = find_sensor(row.device);
  CheckedSolver solver(pipeline, checker);
  solver.solve();
  std::optional<Repeater> repeater;
  // A cap on memory leaves no room for the standard.
  if (!pipeline.devices().empty() && row.solver.device_memory == 0) {
    solver.atoms().rescale();
    repeater.emplace(pipeline, checker).repeat(solver.atoms(), 1);
  }
  advance(callbacks, {"starting the load on " + full_name(row.device)});
  History history(seconds, sensor);
  history.add_reading(0, {.joules = sensor.read().joules});
  double busy_seconds = 0;
  Load load(solver, repeater ? &*repeater : nullptr, seconds);
  for (bool ended = false; !ended; stop_if_cancelled(callbacks)) {
    ended = load.has_ended();
    history.add_reading(load.seconds(), sensor.read());
    const Batch batch = load.take();
    if (batch.solves == 0) continue;  // A hang must not look like progress.
    history.add_solves(batch.time, batch.solves);
    SustainedRecord& so_far = result.sustained.emplace(history.throughput(result.workload.pairs));
    if (result.clock == "events") {
      busy_seconds += batch.commands.kernels.seconds_by_events();
      so_far.busy_share = std::min(busy_seconds / batch.time, 1.0);
    }
    result.energy = history.energy(result.workload.pairs);
    checker.record(result);
    advance(callbacks, {progress_text(so_far, result, seconds)});
  }
}

}  // namespace cutcp::bench
