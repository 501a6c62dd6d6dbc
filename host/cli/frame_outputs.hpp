// The statistics that the user asked for, and the files that they go to.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cutcp/map_file.hpp"
#include "frames/tally.hpp"

namespace cutcp::cli {

OptionGroup statistics_options();

/// Checked as it is made, before any file is read.
struct FrameOutputs {
  struct Output {
    Statistic statistic;
    std::string path;
    MapFileOptions options;
  };

  explicit FrameOutputs(const Invocation& invocation);

  /// One for each output. Windows are counted from 1.
  std::vector<std::string> paths(std::int64_t window) const;

  std::vector<Output> outputs;
  StatisticsOptions statistics;
  int window_frames;  ///< 0 if all frames form one window, whose files have no number
};

/// What all windows' files have in common.
struct MapDescription {
  Lattice lattice;
  Settings settings;
  Precision precision;
  const Frame& molecule;
};

/// The files of one window. None gets its name until all are complete.
class WindowFiles {
 public:
  WindowFiles(const FrameOutputs& outputs, std::int64_t window, const MapDescription& map);

  /// Takes the tally of the next planes.
  void append(PlaneRange planes, const Tally& tally);
  void commit();

 private:
  Lattice lattice_;
  Precision precision_;
  std::vector<std::pair<Statistic, MapWriter>> writers_;
  std::vector<std::byte> values_;
};

}  // namespace cutcp::cli
