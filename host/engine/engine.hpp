// What maps, points, frames and the Poisson-Boltzmann solver all borrow: the opened devices, and
// the steps that come before any sum. Those choose the split, start the mesh and sort the atoms. A
// pipeline then takes the sum to a lattice, or to points.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "direct/device_direct_sum.hpp"
#include "engine/self_test.hpp"
#include "mesh/device_mesh.hpp"
#include "model/strays.hpp"
#include "sorting/atom_sort.hpp"
#include "support/side_thread.hpp"

namespace cutcp {

/// A device, with the two parts of a sum that serve lattices and points alike.
struct EngineDevice {
  EngineDevice(const Device& device, const SolverOptions& options, bool profiles)
      : compute(device, options, profiles), direct(compute, options.work_group) {}

  ComputeDevice compute;
  DeviceMesh mesh{compute};
  DeviceDirectSum direct;
  std::optional<AtomSort> sort;  ///< from the first sum that it sorts
  CommandQueue queue{compute};   ///< in which the direct sum's atoms are uploaded
};

/// What is summed, and how.
struct Sum {
  Settings settings;
  Extent targets;  ///< the box of the lattice or the points
  std::span<const Atom> atoms;
  Charges charges;
  Split split;
  std::span<const Atom> strays;  ///< far atoms, which are not among the others
  std::span<const std::int32_t> groups;
  const Lattice* lattice = nullptr;
  std::span<const Atom> paired = atoms;          ///< those of the direct sum
  std::unique_ptr<MeshAtoms>* sorted = nullptr;  ///< the mesh's atoms, if they are sorted already
  bool sorts_on_devices = false;                 ///< then all atoms are paired
};

/// A sum on its way. Its plans last until the next one starts.
struct StartedSum {
  DirectTerm term;
  const MeshPlan* mesh = nullptr;
  const DirectPlan* direct = nullptr;
  MemoryLimits room;           ///< what is left on each device
  double waiting_seconds = 0;  ///< for the mesh, in a serial start
};

struct StartOptions {
  MemoryLimits room;
  bool poison = false;  ///< fills the mesh with NaN first
  bool serial = false;  ///< does one thing at a time, and waits for the mesh
};

class Engine::Impl {
 public:
  /// Only a benchmark needs queues that profile.
  Impl(const std::vector<Device>& devices, const SolverOptions& options, bool profiles);
  /// Waits for the devices, whose commands may point into the plans.
  ~Impl() { drain(); }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  const SolverOptions& options() const { return options_; }
  Precision precision() const { return options_.precision; }
  /// None for the reference kernel.
  std::deque<EngineDevice>& devices() { return devices_; }
  /// What every device has room for.
  MemoryLimits room() const;
  /// Gives that room to this user, in place of the last one.
  void hand_to(const void* user);
  /// The same devices in float64, for sums that all but cancel. Null if this engine has that
  /// precision, or if a device lacks it.
  const Engine* in_float64();

  /// Chooses the sum's split, and sets far atoms aside if that suits it.
  void plan(Sum& sum, const std::function<Split(const Charges&)>& choose_split);
  /// Whether a planned sum is large enough for the devices to sort its atoms and points, and they
  /// are able to.
  bool should_sort_on_devices(const Sum& sum, std::size_t points) const;
  /// Tests set the number of atoms and points from which that pays.
  void sort_on_devices_from(std::size_t count) { least_for_device_sort_ = count; }
  /// Starts the meshes, and sorts and uploads the atoms of a direct sum, while the host also does
  /// its `own_work`. It returns while the devices work. No earlier direct sum may still be running.
  StartedSum start(const Sum& sum, StartOptions options, const Callbacks& callbacks,
                   const std::vector<std::function<void()>>& own_work = {});
  /// Waits for the meshes and the uploads, and forgets their commands.
  void drain() noexcept;

  /// Calls work(n) for each n below `count`, all at once, so that each can wait for a queue of its
  /// own. The first runs on the caller's thread.
  void share_out(std::size_t count, const std::function<void(std::size_t)>& work);

  /// Throws SystemError unless each device `passes`. It asks only once for each set of `programs`,
  /// and never for the user's own sources or build options, which are theirs to verify.
  void self_test(const std::string& programs,
                 const std::function<bool(std::size_t device)>& passes);

 private:
  void give_atoms(const Sum& sum, bool poison);
  void sort_pairs(const Sum& sum, const DirectTerm& term);
  void start_meshes(const Sum& sum, const StartOptions& options, const Callbacks& callbacks,
                    StartedSum& started);

  SolverOptions options_;
  std::deque<EngineDevice> devices_;
  std::optional<MeshPlan> mesh_;
  std::optional<DirectPlan> direct_;
  std::optional<GivenPositions> given_atoms_;  // from the first sort on the devices
  std::size_t least_for_device_sort_ = 40'000;
  Strays strays_;
  std::set<std::string> tested_;
  std::deque<SideThread> threads_;
  const void* user_ = nullptr;
  std::optional<Engine> in_float64_;
};

/// What sets the programs of one sum apart from those of another.
std::string programs_of(const Sum& sum);

}  // namespace cutcp
