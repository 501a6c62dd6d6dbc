// What all jobs are told alike: their atoms, lattice and devices, and the processes that share
// them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cutcp/callbacks.hpp"
#include "cutcp/pqr.hpp"
#include "cutcp/solver.hpp"

namespace cutcp {

/// The processes that run a job together: by default, this one alone. All of them make the same
/// call. Rank 0 leads: it alone writes files and returns the whole result.
struct Cluster {
  int rank = 0;
  int size = 1;
  int rank_on_node = 0;  ///< its place among the ranks of the same machine
  /// Messages have any size, and those between two ranks arrive in order. Both calls may wait.
  std::function<void(int to, std::span<const std::byte> bytes)> send;
  /// `bytes` is as long as the message.
  std::function<void(int from, std::span<std::byte> bytes)> receive;

  bool leads() const { return rank == 0; }
};

struct Input {
  /// A file with charges, "-" for a PQR file on standard input, or a workload such as "water:40".
  std::string name;
  std::optional<int> model;  ///< or frame, counted from 1; as for read_pqr_model
  PqrOptions pqr;            ///< inside a job, the job's callback takes the place of its `warn`
  /// A file of positions, for a topology that lacks them or in place of its own.
  std::string positions;
};

/// Makes the workload or reads the files.
CUTCP_API Frame load_input(const Input& input);

/// A frame, and what its files say of it.
struct System {
  Frame frame;
  Topology topology;              ///< of all atoms, with those that the frame leaves out
  std::vector<AtomPlace> places;  ///< of the frame's atoms in that
};
CUTCP_API System load_system(const Input& input);

/// The mean potential of each lattice plane along an axis, as cutcp/profile.hpp defines it.
struct ProfileOptions {
  std::vector<std::string> outputs;  ///< CSV tables, or pictures if they end in .png
  int axis = 2;                      ///< 0, 1 or 2 for x, y or z
  double applied_field = 0;          ///< a run's external field along the axis, in V/Å
};

/// The lengths of the cell's three edges over a run, in Å.
struct CellRange {
  Vec3 shortest{};
  Vec3 longest{};
};

struct CUTCP_API LatticeOptions {
  double spacing = default_spacing;
  std::optional<double> padding;  ///< by default 5 Å around atoms, and 0.5 Å around a cell
  std::optional<Lattice> fixed;   ///< in place of the lattice around the atoms

  /// Throws InputError if a value is out of range.
  void validate() const;
  /// The lattice around the cell of a periodic sum, and else around the atoms. If the atoms were
  /// centred, the middle of the cell lies at the origin, in place of its corner.
  Lattice around(std::span<const Atom> atoms, const std::optional<Cell>& cell,
                 bool centered = false) const;
};

/// The parameters that a kernel should have on a device, or nothing for its defaults.
using TuningSource =
    std::function<std::optional<KernelParameters>(const Device&, const SolverOptions&)>;

struct DeviceOptions {
  /// As for find_devices, or empty for the default device. In a cluster, the ranks of a machine
  /// take the selected devices in turn, and a name or a type stands for all devices of that model.
  std::string selection;
  SolverOptions solver;
  /// May be empty. It is not asked if `solver` has a work-group size or parameters.
  TuningSource tuning;
};

/// What DeviceOptions came to.
struct DeviceChoice {
  std::vector<Device> devices;  ///< none for the reference kernel
  SolverOptions solver;
  bool tuned = false;
};

}  // namespace cutcp
