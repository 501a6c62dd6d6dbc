#include "cutcp/map_job.hpp"

#include <algorithm>

#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "cutcp/preparation.hpp"
#include "formats/maps/png.hpp"
#include "jobs/job_profile.hpp"
#include "jobs/messages.hpp"
#include "jobs/selected_atoms.hpp"
#include "jobs/setup.hpp"
#include "solver/one_launch.hpp"
#include "solver/slab_plan.hpp"
#include "support/callbacks.hpp"
#include "support/side_thread.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// The ranks take slabs in turn. The leader's sink receives all of them in order, and the others'
// sinks none.
void stream_on_cluster(const Cluster& cluster, Solver& solver, Precision precision,
                       std::span<const Atom> atoms, const Lattice& lattice,
                       const Settings& settings, const SlabSink& sink, const Callbacks& callbacks) {
  const int thickness = stream_thickness(lattice, precision, cluster.size);
  const auto owner = [&](int plane) { return plane / thickness % cluster.size; };
  const PlaneRange all = lattice.planes();
  std::vector<PlaneRange> own = cut({&all, 1}, thickness);
  std::erase_if(own, [&](PlaneRange planes) { return owner(planes.first) != cluster.rank; });

  if (!cluster.leads()) {
    // A device with little memory cuts its slabs thinner, so each says which planes it holds.
    solver.stream_planes(
        atoms, lattice, settings, own,
        [&](const Slab& slab) {
          cluster.send(0, std::as_bytes(std::span(&slab.planes, 1)));
          cluster.send(0, slab.bytes());
        },
        callbacks);
    return;
  }

  int next_plane = 0;
  std::vector<std::byte> received;
  const auto receive_up_to = [&](int plane) {
    while (next_plane < plane) {
      PlaneRange planes;
      cluster.receive(owner(next_plane), std::as_writable_bytes(std::span(&planes, 1)));
      received.resize(lattice.plane_points() * planes.count * value_size(precision));
      cluster.receive(owner(next_plane), received);
      sink(Slab::view(lattice, planes, precision, received.data()));
      next_plane = planes.end();
    }
  };
  solver.stream_planes(
      atoms, lattice, settings, own,
      [&](const Slab& slab) {
        receive_up_to(slab.planes.first);
        sink(slab);
        next_plane = slab.planes.end();
      },
      callbacks);
  receive_up_to(all.end());
}

void widen_range(const Slab& slab, MapResult& result) {
  // Several running extremes let the compiler use vector instructions.
  const auto scan = [&]<class Real>(std::span<const Real> values) {
    constexpr std::size_t width = 32;
    std::array<Real, width> lows{};
    lows.fill(values.front());
    std::array<Real, width> highs = lows;
    const auto take = [&](std::size_t i, Real value) {
      lows[i] = value < lows[i] ? value : lows[i];
      highs[i] = value > highs[i] ? value : highs[i];
    };
    for (; values.size() >= width; values = values.subspan(width)) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < width; ++i) take(i, values[i]);
    }
    for (const Real value : values) take(0, value);
    result.least = std::min<double>(result.least, *std::min_element(lows.begin(), lows.end()));
    result.greatest =
        std::max<double>(result.greatest, *std::max_element(highs.begin(), highs.end()));
  };
  std::visit(scan, slab.values);
}

void record(const SolveTimes& times, MapResult& result) {
  result.times.binning = times.binning;
  result.times.upload = times.upload;
  result.times.kernel = times.kernel;
  result.times.download = times.download;
}

void simulate(const MapJob& job, const Callbacks& callbacks, const SlabSink& sink,
              MapResult& result) {
  DeviceOptions options{job.devices.selection, job.devices.solver};
  if (options.solver.kernel == Kernel::automatic) options.solver.kernel = Kernel::classic;
  if (options.solver.kernel != Kernel::classic)
    throw InputError("`simulator` runs only `kernel` classic");
  result.devices = choose_and_warn(options, callbacks);
  if (result.devices.devices.size() > 1) throw InputError("`simulator` takes one `device`");
  Map map(result.lattice, options.solver.precision);
  record(solve_in_one_launch(result.devices.devices.front(), options.solver, result.frame.atoms,
                             result.settings, map),
         result);
  result.verification = verify(result.frame.atoms, map, result.settings, Coverage::all);
  widen_range(map.slab(), result);
  sink(map.slab());
}

// One device solves the whole box.
void solve_pb(const MapJob& job, const Callbacks& callbacks, const SlabSink& sink,
              MapResult& result) {
  const std::vector<double> radii = radii_of(result.frame);
  const Stopwatch starting;
  result.devices = choose_and_warn({job.devices.selection, job.devices.solver}, callbacks);
  if (result.devices.devices.size() > 1) result.devices.devices.resize(1);
  PbSolver solver(Engine(result.devices.devices, result.devices.solver));
  result.times.starting = starting.seconds();
  const Stopwatch solving;
  const Map map =
      solver.solve(result.frame.atoms, radii, result.lattice, result.settings, callbacks);
  result.times.kernel = solving.seconds();
  result.pb = solver.steps();
  if (job.verify)
    result.verification = solver.verify(result.frame.atoms, radii, map, result.settings, callbacks);
  widen_range(map.slab(), result);
  sink(map.slab());
}

// Fills in the result's devices, range, verification and times of solving.
void solve(const MapJob& job, const Callbacks& callbacks, const Cluster& cluster,
           const SlabSink& sink, MapResult& result) {
  const Settings& settings = result.settings;
  const Atoms& atoms = result.frame.atoms;
  const Lattice& lattice = result.lattice;
  const Stopwatch starting;
  result.devices = choose_and_warn(job.devices, callbacks, cluster);
  SolverOptions options = result.devices.solver;
  options.poison = options.poison || job.verify;
  Solver solver(result.devices.devices, options);
  solver.build_for(settings);
  result.times.starting = starting.seconds();
  stop_if_cancelled(callbacks);

  std::optional<Verifier> verifier;
  if (job.verify && cluster.leads()) verifier.emplace(atoms, lattice, settings, *job.verify);
  const auto take = [&](const Slab& slab) {
    widen_range(slab, result);
    if (verifier) verifier->check(slab);
    sink(slab);
    advance(callbacks, {"planes", slab.planes.end(), lattice.counts[2]});
  };
  stream_on_cluster(cluster, solver, options.precision, atoms, lattice, settings, take, callbacks);
  if (verifier) result.verification = verifier->result();
  record(solver.times(), result);
}

std::vector<std::string> files_of(const Input& input) {
  return input.positions.empty() ? std::vector{input.name}
                                 : std::vector{input.name, input.positions};
}

// The maps and the profiles that a job writes.
class MapOutputs {
 public:
  // The result's frame must outlive it.
  MapOutputs(const MapJob& job, const MapResult& result) {
    MapFileOptions options = job.file;
    options.source = source_of(files_of(job.input));
    options.settings = result.settings;
    options.molecule = &result.frame;
    const Lattice& lattice = result.lattice;
    for (const std::string& path : job.outputs) {
      maps_.emplace_back(path, lattice, job.devices.solver.precision, options);
    }
    if (job.profile.outputs.empty()) return;
    ProfileBuilder builder(lattice, job.settings, job.profile.axis);
    builder.add(result.frame.atoms, result.settings.cell.value_or(Cell{}));
    profile_.emplace(job.profile.outputs, lattice, options);
    profile_values_ = builder.result();
  }

  void append(const Slab& slab) {
    for (MapWriter& map : maps_) map.append(slab);
  }

  // No file gets its name until all are complete.
  void commit(double applied_field) {
    for (MapWriter& map : maps_) map.finish();
    if (profile_) profile_->write(profile_values_, applied_field);
    for (MapWriter& map : maps_) map.commit();
    if (profile_) profile_->commit();
  }

 private:
  std::vector<MapWriter> maps_;
  std::optional<ProfileFiles> profile_;
  Profile profile_values_;
};

void check_paths(const MapJob& job) {
  for (const std::string& output : job.outputs) {
    if (job.file.format.empty()) check_map_path(output);
  }
  std::vector<std::string> paths = job.outputs;
  paths.insert(paths.end(), job.profile.outputs.begin(), job.profile.outputs.end());
  check_outputs(paths, files_of(job.input));
}

// The leader reads and prepares the frame. Every rank gets its atoms, settings and lattice.
void load(const MapJob& job, std::optional<bool> periodic, const Callbacks& callbacks,
          const Cluster& cluster, MapResult& result) {
  std::vector<std::pair<Settings, Lattice>> plan;
  if (cluster.leads()) {
    Input input = job.input;
    input.pqr.warn = callbacks.warn;
    System system = load_system(input);
    const SelectedAtoms center("`center`", job.center, system, callbacks);
    result.frame = std::move(system.frame);
    const Preparation preparation(result.frame, {center.positions_in(result.frame)},
                                  {job.settings, periodic}, {}, callbacks.warn);
    const Settings& settings = preparation.first().settings;
    plan.emplace_back(settings,
                      job.lattice.around(result.frame.atoms, settings.cell, !job.center.empty()));
  }
  broadcast(cluster, result.frame.atoms);
  broadcast(cluster, plan);
  std::tie(result.settings, result.lattice) = plan.front();
}

}  // namespace

MapResult run_map(const MapJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  job.settings.validate();
  if (cluster.leads()) check_paths(job);
  const std::optional<bool> periodic = boundaries_for(
      job.profile, job.periodic, !job.outputs.empty(), job.verify.has_value(), callbacks);
  MapResult result{.has_map = !job.outputs.empty() || job.profile.outputs.empty()};

  // Drivers take longer to load than most files. If that fails, it fails again where it matters.
  SideThread loader;
  const bool has_device = result.has_map && job.devices.solver.kernel != Kernel::reference;
  const SideTask drivers = has_device ? loader.start([] { devices(); }) : SideTask();
  const Stopwatch reading;
  load(job, periodic, callbacks, cluster, result);
  result.times.reading = reading.seconds();
  if (job.profile.outputs.empty()) {
    result.lattice = lattice_for_files(result.lattice, job.outputs, job.file);
  }
  std::optional<MapOutputs> outputs;
  if (cluster.leads()) outputs.emplace(job, result);

  const auto append = [&](const Slab& slab) {
    const Stopwatch writing;
    outputs->append(slab);
    result.times.writing += writing.seconds();
  };
  if (result.has_map) {
    if (!job.simulator && !is_pb(result.settings)) {
      solve(job, callbacks, cluster, append, result);
    } else if (cluster.leads() && !job.simulator) {
      solve_pb(job, callbacks, append, result);
    } else if (cluster.leads()) {
      simulate(job, callbacks, append, result);
    }
    const std::array extremes{result.least, result.greatest};
    warn(callbacks, zero_map_warning(std::span<const double>(extremes), result.frame.atoms));
  }
  if (outputs && (!result.verification || result.verification->passed())) {
    const Stopwatch writing;
    outputs->commit(job.profile.applied_field);
    result.times.writing += writing.seconds();
  }
  return result;
}

}  // namespace cutcp
