// One map, from its input to its files: the work of `cutcp map`.
#pragma once

#include <limits>

#include "cutcp/job.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/pb.hpp"

namespace cutcp {

struct MapJob {
  Input input;
  Settings settings;
  LatticeOptions lattice;
  /// In the input's cell, which the lattice then covers. If absent, is_periodic decides.
  std::optional<bool> periodic;
  DeviceOptions devices;
  std::optional<Coverage> verify;
  std::vector<std::string> outputs;
  MapFileOptions file;   ///< the job fills in its source, settings and molecule
  AtomSelection center;  ///< the atoms are shifted, so that the centre of these is the origin
  ProfileOptions profile;
  /// Builds one program, launches `classic` once with the calls of OpenCL 1.0, and verifies every
  /// point.
  bool simulator = false;
};

/// In seconds. The device's parts overlap each other, and the writing.
struct MapTimes {
  double reading = 0;
  double starting = 0;  ///< opening the devices and building the kernels
  double binning = 0;
  double upload = 0;
  double kernel = 0;
  double download = 0;
  double writing = 0;
};

struct MapResult {
  Frame frame;
  Lattice lattice;  ///< if all outputs are pictures, only the points that they show
  DeviceChoice devices;
  double least = std::numeric_limits<double>::infinity();  ///< of the values, in e/Å
  double greatest = -std::numeric_limits<double>::infinity();
  std::optional<Verification> verification;  ///< if it did not pass, no file was written
  MapTimes times;
  Settings settings;    ///< the job's, with the cell if the sum is periodic
  bool has_map = true;  ///< false if the job has only a profile, which needs no map and no device
  std::optional<PbSteps> pb;  ///< if the potential is Poisson-Boltzmann's
};

/// Never holds the whole map, unless a file's format needs that. Progress counts "planes".
CUTCP_API MapResult run_map(const MapJob& job, const Callbacks& callbacks = {},
                            const Cluster& cluster = {});

}  // namespace cutcp
