#include "jobs/statistics_files.hpp"

#include <fmt/core.h>

#include "cutcp/internal/steps.hpp"
#include "frames/accumulator.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

MapFileOptions file_options(const FramesJob& job, const FramesResult& result, Statistic statistic) {
  constexpr std::array quantities{"mean potential",           "standard deviation of the potential",
                                  "minimum potential",        "maximum potential",
                                  "fraction of frames above", "count of frames"};
  MapFileOptions options = job.file;
  options.quantity = quantities.at(static_cast<std::size_t>(statistic));
  options.settings = result.settings;
  options.source = source_of(job.inputs);
  if (statistic == Statistic::fraction_above) {
    options.quantity +=
        fmt::format(" {} {}", job.threshold, job.file.units.value_or(Units{}).description());
  }
  if (statistic == Statistic::fraction_above || statistic == Statistic::count)
    options.units.reset();
  return options;
}

// "mean.dx.gz" becomes "mean.0001.dx.gz", and "./profile" becomes "./profile.0001".
std::string numbered(std::string path, std::int64_t window) {
  const std::size_t name = path.find_last_of("/\\") + 1;
  std::size_t dot = path.rfind('.');
  if (lower_case(path).ends_with(".gz")) dot = path.rfind('.', dot - 1);
  if (dot < name) dot = path.size();
  return path.insert(std::min(dot, path.size()), fmt::format(".{:04}", window));
}

}  // namespace

std::vector<std::string> window_paths(const FramesJob& job, std::int64_t window) {
  std::vector<std::string> paths;
  paths.reserve(job.outputs.size());
  for (const FramesOutput& output : job.outputs) paths.push_back(output.path);
  paths.insert(paths.end(), job.profile.outputs.begin(), job.profile.outputs.end());
  if (job.every == 0) return paths;
  for (std::string& path : paths) path = numbered(path, window);
  return paths;
}

StatisticsFiles::StatisticsFiles(const FramesJob& job, const FramesResult& result,
                                 std::int64_t window, const Cluster& cluster)
    : job_(job), lattice_(result.lattice), cluster_(cluster) {
  if (!cluster.leads()) return;
  const std::vector<std::string> paths = window_paths(job, window);
  for (std::size_t i = 0; i < job.outputs.size(); ++i) {
    MapFileOptions options = file_options(job, result, job.outputs[i].statistic);
    options.molecule = &result.first_frame;
    files_.emplace_back(paths[i], lattice_, job.devices.solver.precision, options);
  }
  profile_files_.emplace(std::span(paths).subspan(job.outputs.size()), lattice_,
                         file_options(job, result, Statistic::mean));
}

void StatisticsFiles::merge_from_ranks(RunningStatistics& running) const {
  if (!cluster_.leads()) {
    return running.for_each_array(
        [&](const auto& array) { cluster_.send(0, std::as_bytes(std::span(array))); });
  }
  for (int rank = 1; rank < cluster_.size; ++rank) {
    RunningStatistics received = running;
    received.for_each_array(
        [&](auto& array) { cluster_.receive(rank, std::as_writable_bytes(std::span(array))); });
    running.merge(received);
  }
}

void StatisticsFiles::write_maps(Accumulator& statistics) {
  const Precision precision = job_.devices.solver.precision;
  RunningStatistics running;
  std::vector<std::byte> values;
  for (const PlaneRange& planes : tally_pieces(lattice_)) {
    statistics.read(planes, statistics.parts(), running);
    merge_from_ranks(running);
    values.resize(running.count.size() * value_size(precision));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      running.evaluate(job_.outputs[i].statistic, precision, values);
      files_[i].append(Slab::view(lattice_, planes, precision, values.data()));
    }
  }
  for (MapWriter& file : files_) file.finish();
}

void StatisticsFiles::write_profile(Profile profile) {
  const auto transfer = [&](auto& each, const auto& how) {
    how(std::as_writable_bytes(std::span(&each.frames, 1)));
    how(std::as_writable_bytes(std::span(each.potential)));
  };
  if (!profile_files_) return transfer(profile, [&](auto bytes) { cluster_.send(0, bytes); });
  for (int rank = 1; rank < cluster_.size; ++rank) {
    Profile received = profile;
    transfer(received, [&](auto bytes) { cluster_.receive(rank, bytes); });
    profile.merge(received);
  }
  profile_files_->write(profile, job_.profile.applied_field);
}

void StatisticsFiles::write(Accumulator* statistics, const std::optional<ProfileBuilder>& profile) {
  if (statistics != nullptr) write_maps(*statistics);
  if (profile) write_profile(profile->result());
  // None gets its name until all are complete.
  for (MapWriter& file : files_) file.commit();
  if (profile_files_) profile_files_->commit();
  // A rank that ran ahead could end the job over a later frame before these files had their names.
  std::string go_on;
  broadcast(cluster_, go_on);
}

}  // namespace cutcp
