#include "solver/pipeline.hpp"

#include <algorithm>
#include <atomic>

#include "cutcp/error.hpp"
#include "cutcp/verify.hpp"
#include "model/reference.hpp"
#include "model/strays.hpp"
#include "solver/cancellation.hpp"
#include "solver/mesh_fit.hpp"
#include "solver/ordered_sink.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// Only the first slab's upload and the last one's download are not hidden behind sums.
constexpr int slabs_per_device = 8;
// The near part's kernel is shorter, and each slab needs three more launches for the mesh.
constexpr int slabs_per_device_with_mesh = 5;

std::size_t map_bytes(const Lattice& lattice, Precision precision) {
  lattice.validate();
  const std::size_t bytes = lattice.points() * value_size(precision);
  require_host_memory(static_cast<double>(bytes), "the map");
  return bytes;
}

}  // namespace

Pipeline::Pipeline(const std::vector<Device>& devices, const SolverOptions& options)
    : options_(options),
      precision_(options.precision),
      self_tests_(options),
      bins_(options.precision, [this](std::size_t bytes) { return bin_memory_->resize(bytes); }) {
  if (options.kernel == Kernel::reference) return;
  if (devices.empty()) throw InputError("a solver needs a device, or the reference kernel");
  for (const Device& device : devices) devices_.emplace_back(device, options);
  ComputeDevice& first = devices_.front().compute;
  bin_memory_.emplace(first.host_pool());
  mesh_.emplace(first);
  direct_.emplace(first);
  for (int round = 0; round < workers_per_device; ++round) {
    for (MapDevice& device : devices_) workers_.emplace_back(device);
  }
}

Pipeline::~Pipeline() {
  for (MapDevice& device : devices_) {
    if (device.mesh) device.mesh->queue().drain();
  }
}

void Pipeline::poison() {
  for (Worker& worker : workers_) worker.poison();
}

Map Pipeline::make_map(const Lattice& lattice) {
  if (devices_.empty()) return Map(lattice, precision_);
  return {lattice, precision_,
          devices_.front().compute.host_pool().for_transfers(map_bytes(lattice, precision_))};
}

Map Pipeline::pooled_map(const Lattice& lattice) {
  if (devices_.empty()) return Map(lattice, precision_);
  return {lattice, precision_,
          devices_.front().compute.host_pool().for_map(map_bytes(lattice, precision_))};
}

void Pipeline::build_for(const Settings& settings) {
  const PotentialForm form = form_of(settings);
  for (MapDevice& device : devices_) {
    if (form.smear == 0) device.regions.build_for(form);
    if (form.has_cutoff()) continue;
    if (!device.mesh) device.mesh.emplace(device.compute);
    device.mesh->build_for(grade_for(form).window);
  }
}

MemoryLimits Pipeline::device_room() const {
  MemoryLimits room{UINT64_MAX, UINT64_MAX};
  for (const MapDevice& device : devices_) room = tighter(room, device.compute.room());
  return room;
}

// Each device computes the whole mesh. This returns while they work.
void Pipeline::start_meshes(const Task& task, SolveInput& input, const Callbacks& callbacks) {
  // The rest is for the slabs.
  const MemoryLimits room{input.room.total / 4 * 3, input.room.buffer};
  const MeshLayout layout =
      fitting_layout(split_, task.charges, input.lattice, task.settings, precision_, room);
  for (MapDevice& device : devices_) device.mesh->queue().wait_for_uploads();
  mesh_->plan(layout, split_, task.form);
  mesh_->set_atoms(task.atoms, task.charges, callbacks, task.strays);
  std::uint64_t taken = 0;
  for (MapDevice& device : devices_) {
    DeviceMesh& mesh = *device.mesh;
    mesh.upload(*mesh_, input.room);
    taken = std::max<std::uint64_t>(taken, mesh.reserved_bytes());
    if (instruments_.poison) mesh.poison();
    if (instruments_.serial) mesh.queue().finish();
    const double launched = time_now();
    mesh.spread_and_convolve(callbacks);
    if (instruments_.serial) mesh.queue().finish();
    mesh.queue().log().kernels.periods.push_back({launched, time_now()});
    if (instruments_.serial) host_times_.binning -= time_now() - launched;
  }
  input.room.total -= taken;
  input.mesh = &*mesh_;
}

void Pipeline::bin(const Task& task, SolveInput& input) {
  input.grid = &grid_.emplace(input.lattice, split_.radius);
  BinOptions options{task.settings.cell, task.form.charge_scale};
  if (input.exclusion == 0) {
    options.close_distance = ClosePoints::distance(input.lattice, task.form.tolerance, precision_);
  }
  bins_.sort(task.atoms, *grid_, options);
  input.bins = &bins_;
}

// The workers share one copy of the atoms, so those of the frame before must be done with.
void Pipeline::upload_direct_sum(const Task& task, SolveInput& input) {
  for (Worker& worker : workers_) worker.queue().finish();
  const NearPart* const near = input.mesh != nullptr ? mesh_->near() : nullptr;
  direct_->plan({task.form, split_, near}, task.atoms, {}, task.charges, input.lattice.extent(),
                task.settings.cell);
  std::uint64_t taken = 0;
  for (std::size_t n = 0; n < devices_.size(); ++n) {
    devices_[n].direct.upload(*direct_, &input.lattice, input.room, workers_[n].queue());
    workers_[n].queue().finish();
    taken = std::max<std::uint64_t>(taken, devices_[n].direct.reserved_bytes());
  }
  input.room.total -= taken;
  input.has_direct_sum = true;
}

SolveInput Pipeline::start(const Task& task, const Lattice& lattice, MemoryLimits room,
                           const Callbacks& callbacks) {
  SolveInput input{lattice, precision_, task.settings.exclusion_radius(), room};
  if (split_.has_mesh() || split_.by_regions) build_for(task.settings);
  if (split_.has_mesh() && split_.by_regions && !instruments_.serial) {
    side_by_side({[&] { start_meshes(task, input, callbacks); }, [&] { bin(task, input); }});
  } else {
    if (split_.has_mesh()) start_meshes(task, input, callbacks);
    if (split_.by_regions) bin(task, input);
    if (!split_.by_regions && split_.radius > 0) upload_direct_sum(task, input);
  }
  if (split_.by_regions && !bins_.close_pairs().empty()) {
    close_points_.sum(bins_, *grid_, {task.form, split_, mesh_->near()}, precision_);
    input.close_points = &close_points_;
  }
  return input;
}

void Pipeline::self_test(const Task& task) {
  const SelfTestCase test(split_, task.settings);
  const SolveInput input = start({test.atoms, test.settings, task.form, charges_of(test.atoms)},
                                 test.lattice, SelfTestCase::room, {});
  const PlaneRange all = test.lattice.planes();
  for (std::size_t n = 0; n < devices_.size(); ++n) {
    Worker& worker = workers_[n];
    worker.reserve(input.sizes({&all, 1}), input.room);
    const std::span<std::byte> values = worker.staging(map_bytes(test.lattice, precision_));
    std::ranges::fill(values, poison_byte);
    worker.solve(input, all, values, true);
    Verifier verifier(test.atoms, test.lattice, test.settings, Coverage::all);
    verifier.check(Slab::view(test.lattice, all, precision_, values.data()));
    // The mesh was not chosen for this case, so the tolerance does not apply.
    if (verifier.result().points_wrong > 0)
      fail_self_test(worker.compute().device(), options_.kernel);
  }
}

SolveInput Pipeline::prepare(std::span<const Atom> atoms, const Lattice& lattice, Settings settings,
                             MemoryLimits room, const Callbacks& callbacks,
                             std::optional<double> tolerance) {
  lattice.validate();
  settings.validate();
  require_precision(form_of(settings), precision_);
  if (tolerance) {
    settings.tolerance = precision_ == Precision::float32 ? for_float32(*tolerance) : *tolerance;
  }
  last_was_in_float64_ = false;
  Stopwatch stopwatch;
  Task task{atoms, settings, form_of(settings)};
  if (!task.form.has_cutoff()) task.charges = charges_ = charges_of(atoms);
  split_ = map_split(task.charges, lattice, settings, instruments_.methods);
  const std::optional<Strays> strays = find_strays(atoms, task.charges, lattice.extent(), settings);
  if (const Split without = strays ? map_split(strays->charges, lattice, settings) : Split();
      strays && strays->suit(without, task.form)) {
    split_ = without;
    task.atoms = strays->others;
    task.strays = strays->atoms;
    task.charges = charges_ = strays->charges;
  }
  if (instruments_.self_test) {
    self_tests_.run_once(split_, task.form, false, [&] {
      self_test(task);
      stopwatch = {};
    });
  }
  host_times_ = {};
  const SolveInput input = start(task, lattice, room, callbacks);
  host_times_.binning += stopwatch.seconds();
  return input;
}

std::optional<double> Pipeline::probe(const SolveInput& input, const Settings& settings,
                                      std::size_t busy_workers) {
  if (!instruments_.refines) return std::nullopt;
  Worker& worker = workers_.front();
  return tighter_tolerance(charges_, split_, input.lattice, settings, precision_, [&](int plane) {
    const PlaneRange planes{plane, 1};
    worker.queue().finish();
    worker.reserve(input.sizes(input.plan({&planes, 1}, 1, busy_workers)),
                   input.limits(busy_workers));
    const auto values = worker.staging(input.lattice.plane_points() * value_size(precision_));
    worker.solve(input, planes, values, false);
    return Slab::view(input.lattice, planes, precision_, values.data());
  });
}

// Each worker has a thread, the first the caller's, so its code can simply wait for its queue.
void Pipeline::share_out(const SolveInput& input, std::span<const PlaneRange> slabs,
                         const SlabWork& work, const std::function<void()>& on_failure) {
  const BufferSizes sizes = input.sizes(slabs);
  const std::size_t working = std::min(instruments_.serial ? 1 : workers_.size(), slabs.size());
  std::atomic<std::size_t> next = working;
  const auto run_worker = [&](std::size_t index) {
    Worker& worker = workers_[index];
    try {
      worker.reserve(sizes, input.limits(workers_per_device));
      for (std::size_t slab = index; slab < slabs.size(); slab = next++) work(worker, slab);
    } catch (...) {
      next = slabs.size();
      on_failure();
      worker.queue().drain();  // Its commands point into memory that is about to go.
      throw;
    }
  };

  for (Worker& worker : workers_) worker.log() = {};
  std::vector<SideTask> others;
  for (std::size_t index = 1; index < working; ++index) {
    others.push_back(workers_[index].thread().start([&, index] { run_worker(index); }));
  }
  if (working > 0) run_worker(0);
  for (const SideTask& other : others) other.finish();
}

int Pipeline::slabs_for(const Lattice& lattice, bool can_cancel) const {
  const int most = split_.has_mesh() ? slabs_per_device_with_mesh : slabs_per_device;
  if (instruments_.serial) return 1;
  if (devices_.size() > 1) return most * static_cast<int>(devices_.size());
  const auto full_slabs =
      static_cast<int>(std::max<std::int64_t>(lattice.points() / points_to_fill_a_gpu, 1));
  // A CPU has no transfers to hide, but is slow enough to be cancelled.
  if (devices_.front().compute.zero_copy()) return can_cancel ? full_slabs : 1;
  return std::min(full_slabs, most);
}

void Pipeline::solve_into(std::span<const Atom> atoms, Map& map, const Settings& settings,
                          const Callbacks& callbacks) {
  if (map.precision() != precision_) throw InputError("the map's precision is not the solver's");
  const Lattice& lattice = map.lattice();
  const PlaneRange all = lattice.planes();
  if (devices_.empty()) {
    const Stopwatch stopwatch;
    const Reference reference(atoms, lattice, settings);
    const double binning = stopwatch.seconds();
    for (const PlaneRange& planes : cut({&all, 1}, stream_thickness(lattice, precision_))) {
      stop_if_cancelled(callbacks);
      reference.fill(planes, precision_, 0, map.bytes(planes));
    }
    host_times_ = {.binning = binning, .kernel = stopwatch.seconds() - binning};
    return;
  }

  fill(prepare(atoms, lattice, settings, device_room(), callbacks), map, callbacks);
  if (!instruments_.refines) return;
  const std::optional<double> tolerance =
      tighter_tolerance(charges_, split_, lattice, settings, precision_, [&](int plane) {
        return map.slab({plane, 1});
      });
  if (!tolerance) return;
  const auto keep = [&](const Slab& slab) {
    stop_if_cancelled(callbacks);
    std::ranges::copy(slab.bytes(), map.bytes(slab.planes).begin());
  };
  if (stream_in_float64(atoms, lattice, settings, *tolerance, {&all, 1}, keep, callbacks)) return;
  fill(prepare(atoms, lattice, settings, device_room(), callbacks, tolerance), map, callbacks);
}

bool Pipeline::stream_in_float64(std::span<const Atom> atoms, const Lattice& lattice,
                                 Settings settings, double tolerance,
                                 std::span<const PlaneRange> ranges, const SlabSink& sink,
                                 const Callbacks& callbacks) {
  std::vector<Device> devices;
  devices.reserve(devices_.size());
  for (const MapDevice& device : devices_) devices.push_back(device.compute.device());
  if (precision_ == Precision::float64 || !std::ranges::all_of(devices, &Device::has_float64)) {
    return false;
  }
  if (!in_float64_) {
    SolverOptions options = options_;
    options.precision = Precision::float64;
    options.work_group = 0;
    options.parameters.clear();
    in_float64_ = std::make_unique<Pipeline>(devices, options);
    in_float64_->set_instruments({.poison = instruments_.poison, .self_test = true});
  }
  settings.tolerance = tolerance;
  std::vector<float> rounded;
  const auto round = [&](const Slab& slab) {
    const auto values = std::get<std::span<const double>>(slab.values);
    rounded.assign(values.begin(), values.end());
    sink({slab.planes, std::span<const float>(rounded)});
  };
  in_float64_->stream(atoms, lattice, settings, ranges, round, callbacks);
  last_was_in_float64_ = true;
  return true;
}

void Pipeline::fill(const SolveInput& input, Map& map, const Callbacks& callbacks) {
  const Lattice& lattice = map.lattice();
  const PlaneRange all = lattice.planes();
  const int thickness = slab_thickness(
      lattice, precision_, slabs_for(lattice, callbacks.cancelled != nullptr), most_slab_bytes);
  const std::vector<PlaneRange> slabs = input.plan({&all, 1}, thickness, workers_per_device);
  const Callbacks in_turn = one_at_a_time(callbacks);
  share_out(
      input, slabs,
      [&](Worker& worker, std::size_t slab) {
        stop_if_cancelled(in_turn);
        const std::span<std::byte> out = map.bytes(slabs[slab]);
        if (instruments_.poison) std::ranges::fill(out, poison_byte);
        worker.solve(input, slabs[slab], out, instruments_.poison, instruments_.launches);
      },
      [] {});
}

void Pipeline::stream(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                      std::span<const PlaneRange> ranges, const SlabSink& sink,
                      const Callbacks& callbacks) {
  lattice.validate();
  const int thickness = stream_thickness(lattice, precision_);
  const std::size_t plane_bytes = lattice.plane_points() * value_size(precision_);
  if (devices_.empty()) {
    const Reference reference(atoms, lattice, settings);
    host_times_ = {};
    std::vector<std::byte> staging;
    for (const PlaneRange& planes : cut(ranges, thickness)) {
      staging.resize(plane_bytes * planes.count);
      const Stopwatch stopwatch;
      reference.fill(planes, precision_, 0, staging);
      host_times_.kernel += stopwatch.seconds();
      sink(Slab::view(lattice, planes, precision_, staging.data()));
    }
    return;
  }

  SolveInput input = prepare(atoms, lattice, settings, device_room(), callbacks);
  if (const std::optional<double> tolerance = probe(input, settings)) {
    if (stream_in_float64(atoms, lattice, settings, *tolerance, ranges, sink, callbacks)) return;
    input = prepare(atoms, lattice, settings, device_room(), callbacks, tolerance);
  }
  const std::vector<PlaneRange> slabs = input.plan(ranges, thickness, workers_per_device);
  OrderedSink ordered(lattice, precision_, sink, 4 * most_slab_bytes * (devices_.size() - 1));
  share_out(
      input, slabs,
      [&](Worker& worker, std::size_t slab) {
        const std::span<std::byte> staging = worker.staging(plane_bytes * slabs[slab].count);
        if (instruments_.poison) std::fill(staging.begin(), staging.end(), poison_byte);
        worker.solve(input, slabs[slab], staging, instruments_.poison);
        ordered.deliver(slab, Slab::view(lattice, slabs[slab], precision_, staging.data()));
      },
      [&] { ordered.abandon(); });
}

opencl::CommandLog Pipeline::commands_of(MapDevice& device) {
  opencl::CommandLog all;
  for (Worker& worker : workers_) {
    if (&worker.device() == &device) all.append(worker.log());
  }
  if (!split_.has_mesh() || !device.mesh) return all;
  device.mesh->queue().finish();  // A device without a slab has not waited for it.
  opencl::CommandLog mesh = device.mesh->queue().log();
  // The host does not wait for a mesh, and knows that it has ended when a slab has.
  if (!instruments_.serial && !all.kernels.periods.empty() && !mesh.kernels.periods.empty()) {
    mesh.kernels.periods.back().end = all.kernels.periods.front().end;
  }
  all.append(mesh);
  return all;
}

// Devices have clocks of their own, so each is summed up alone, and the busiest counts.
SolveTimes Pipeline::times(Clock clock) {
  if (last_was_in_float64_) return in_float64_->times(clock);
  SolveTimes times = host_times_;
  for (MapDevice& device : devices_) {
    const opencl::CommandLog log = commands_of(device);
    times.upload = std::max(times.upload, (log.uploads.*clock)());
    times.kernel = std::max(times.kernel, (log.kernels.*clock)());
    times.download = std::max(times.download, (log.downloads.*clock)());
  }
  return times;
}

}  // namespace cutcp
