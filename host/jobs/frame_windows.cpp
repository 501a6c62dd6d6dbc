#include "jobs/frame_windows.hpp"

#include <fmt/core.h>

#include "jobs/messages.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

MapFileOptions file_options(const FramesJob& job, Statistic statistic) {
  constexpr std::array quantities{"mean potential",           "standard deviation of the potential",
                                  "minimum potential",        "maximum potential",
                                  "fraction of frames above", "count of frames"};
  MapFileOptions options = job.file;
  options.quantity = quantities.at(static_cast<std::size_t>(statistic));
  options.settings = job.settings;
  options.source = job.inputs.front();
  if (job.inputs.size() > 1)
    options.source += (job.inputs.size() > 2 ? " ... " : " ") + job.inputs.back();
  if (statistic == Statistic::fraction_above) {
    options.quantity +=
        fmt::format(" {} {}", job.threshold, job.file.units.value_or(Units{}).description());
  }
  if (statistic == Statistic::fraction_above || statistic == Statistic::count)
    options.units.reset();
  return options;
}

// "mean.dx.gz" becomes "mean.0001.dx.gz".
std::string numbered(std::string path, std::int64_t window) {
  std::size_t dot = path.rfind('.');
  if (lower_case(path).ends_with(".gz")) dot = path.rfind('.', dot - 1);
  return path.insert(std::min(dot, path.size()), fmt::format(".{:04}", window));
}

}  // namespace

std::vector<std::string> window_paths(const FramesJob& job, std::int64_t window) {
  std::vector<std::string> paths;
  paths.reserve(job.outputs.size());
  for (const FramesOutput& output : job.outputs) {
    paths.push_back(job.every > 0 ? numbered(output.path, window) : output.path);
  }
  return paths;
}

Windows::Windows(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster,
                 const FrameFeed& feed, const DeviceChoice& devices)
    : job_(job), callbacks_(callbacks), cluster_(cluster), feed_(feed) {
  StatisticsOptions statistics{{}, job.threshold / job.file.units.value_or(Units{}).factor()};
  for (const FramesOutput& output : job.outputs) statistics.wanted.insert(output.statistic);
  parts_ = TallyParts::needed_for(statistics.wanted);
  open_files();
  accumulator_ =
      make_accumulator(devices.devices, feed.lattice(), job.settings, statistics, devices.solver);
}

void Windows::open_files() {
  const std::vector<std::string> paths = window_paths(job_, written_ + 1);
  for (std::size_t i = 0; cluster_.leads() && i < paths.size(); ++i) {
    MapFileOptions options = file_options(job_, job_.outputs[i].statistic);
    options.molecule = &feed_.first_frame();
    files_.emplace_back(paths[i], feed_.lattice(), job_.devices.solver.precision, options);
  }
}

void Windows::add(const FedFrame& frame) {
  if (frames_in_window_ == 0 && written_ > 0) {
    open_files();
    accumulator_->reset();
  }
  if (frame.is_own) naming_frame(frame.number, [&] { accumulator_->add(frame.atoms, frame.cell); });
  warn_once(frame.warning);
  ++frames_;
  if (++frames_in_window_ == job_.every) close_window();
}

void Windows::finish() {
  if (frames_in_window_ == 0) return;
  if (job_.every > 0) {
    warn(callbacks_, fmt::format("the last window, number {}, has only {} of {} frames",
                                 written_ + 1, frames_in_window_, job_.every));
  }
  close_window();
}

void Windows::warn_once(const std::string& warning) {
  if (warning.empty() || !warning_.empty()) return;
  warning_ = warning;
  warn(callbacks_, warning);
}

void Windows::close_window() {
  const Stopwatch stopwatch;
  if (cluster_.leads()) {
    merge_and_write_window();
  } else {
    send_window();
  }
  // A rank that ran ahead could end the job over a later frame before these files had their names.
  std::string go_on;
  broadcast(cluster_, go_on);
  ++written_;
  frames_in_window_ = 0;
  writing_seconds_ += stopwatch.seconds();
}

void Windows::send_window() {
  send_all(cluster_, 0, warning_);
  Tally tally;
  for (const PlaneRange& planes : tally_pieces(feed_.lattice())) {
    accumulator_->read(planes, parts_, tally);
    tally.for_each_array(
        [&](const auto& array) { cluster_.send(0, std::as_bytes(std::span(array))); });
  }
}

void Windows::merge_and_write_window() {
  for (int rank = 1; rank < cluster_.size; ++rank) {
    warn_once(receive_all<std::string>(cluster_, rank));
  }
  Tally tally;
  Tally received;
  const Precision precision = job_.devices.solver.precision;
  std::vector<std::byte> values;
  for (const PlaneRange& planes : tally_pieces(feed_.lattice())) {
    accumulator_->read(planes, parts_, tally);
    for (int rank = 1; rank < cluster_.size; ++rank) {
      received.clear(tally.count.size(), parts_);
      received.for_each_array(
          [&](auto& array) { cluster_.receive(rank, std::as_writable_bytes(std::span(array))); });
      tally.merge(received);
    }
    values.resize(tally.count.size() * value_size(precision));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      tally.evaluate(job_.outputs[i].statistic, precision, values);
      files_[i].append(Slab::view(feed_.lattice(), planes, precision, values.data()));
    }
  }
  // None gets its name until all are complete.
  for (MapWriter& file : files_) file.finish();
  for (MapWriter& file : files_) file.commit();
  files_.clear();
}

}  // namespace cutcp
