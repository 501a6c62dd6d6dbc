// Atoms in, map out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/callbacks.hpp"
#include "cutcp/device.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

enum class Kernel {
  automatic,  ///< `vector` on a CPU, else `tiled`
  classic,    ///< the fixed yardstick
  tiled,
  vector,
  reference,  ///< float64 on the host; uses no device
};

/// "auto", "classic", "tiled", "vector" or "reference".
CUTCP_API std::string_view to_string(Kernel kernel);

/// Every kernel that runs on a device. Some may have no enumerator.
CUTCP_API std::vector<Kernel> kernels();

/// The kernel that `automatic` stands for on a device; any other is itself.
CUTCP_API Kernel resolve(Kernel kernel, const Device& device);

/// A kernel's tunable values by name, as `cutcp tune` reports them.
using KernelParameters = std::map<std::string, int>;

struct SolverOptions {
  Kernel kernel = Kernel::automatic;
  Precision precision = Precision::float32;
  bool portable = false;                ///< turns vendor instructions off
  int work_group = 0;                   ///< 0 chooses from the device's and the kernel's limits
  std::uint64_t device_memory = 0;      ///< the most bytes to use on each device; 0 for no cap
  KernelParameters parameters;          ///< in place of the kernel's defaults
  std::string build_options;            ///< added to the OpenCL compiler's
  std::filesystem::path kernel_folder;  ///< its files replace the built-in ones of the same name
  /// Fills memory with NaN before values are computed into it, so that verifying finds a point that
  /// was never written. That takes a little time.
  bool poison = false;
};

/// The parts of a solve, in seconds by the host's clock. A device's part lasts from when a command
/// is queued until it has ended, so its parts overlap.
struct SolveTimes {
  double binning = 0;
  double upload = 0;
  double kernel = 0;
  double download = 0;
};

/// Receives a map's slabs in order, one call at a time, though not always on the caller's thread.
/// A slab's values last until the call returns.
using SlabSink = std::function<void(const Slab&)>;

/// Opened devices, with their compiled programs and their memory. Each solver has one. Solvers that
/// are made from the same engine share it, so use only one of those at a time.
class CUTCP_API Engine {
 public:
  /// For Kernel::reference the list may be empty.
  explicit Engine(const std::vector<Device>& devices, const SolverOptions& options = {});

  class CUTCP_HIDDEN Impl;
  explicit Engine(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<Impl> impl_;
};

/// Keeps compiled programs and buffers between solves. Use each from one thread at a time.
class CUTCP_API Solver {
 public:
  /// Any `parameters` take the place of those in the engine's options.
  explicit Solver(const Engine& engine, const KernelParameters& parameters = {});
  explicit Solver(const Device& device, const SolverOptions& options = {});
  /// The devices share each map's slabs. For Kernel::reference the list may be empty.
  explicit Solver(const std::vector<Device>& devices, const SolverOptions& options = {});
  ~Solver();
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;

  /// Builds the programs for a potential now, rather than in its first solve.
  void build_for(const Settings& settings);

  /// The map may outlive the solver. Once it is dropped, the solver reuses its memory.
  Map solve(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings = {},
            const Callbacks& callbacks = {});

  /// A map that solve_into fills as fast as the device can deliver: in pinned memory, for a GPU.
  /// Its values start undefined. It may outlive the solver.
  Map make_map(const Lattice& lattice);

  /// Overwrites a map of the solver's precision. `cancelled` is asked before each slab. A large
  /// mesh gets a warning, and reports its progress.
  void solve_into(std::span<const Atom> atoms, Map& map, const Settings& settings = {},
                  const Callbacks& callbacks = {});

  /// Solves without ever holding the whole map.
  void stream(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
              const SlabSink& sink, const Callbacks& callbacks = {});
  /// The same for only some of the planes, which get the bits that they have in the whole map.
  void stream_planes(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                     std::span<const PlaneRange> ranges, const SlabSink& sink,
                     const Callbacks& callbacks = {});

  /// Of the last solve.
  SolveTimes times();

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
