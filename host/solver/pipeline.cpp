#include "solver/pipeline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "cutcp/error.hpp"
#include "cutcp/verify.hpp"
#include "model/reference.hpp"
#include "solver/mesh_fit.hpp"
#include "solver/ordered_sink.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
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

SlabSink into(Map& map, const Callbacks& callbacks) {
  return [&](const Slab& slab) {
    stop_if_cancelled(callbacks);
    std::ranges::copy(slab.bytes(), map.bytes(slab.planes).begin());
  };
}

Pipeline::Pipeline(const Engine& engine, const KernelParameters& parameters)
    : owner_(engine),
      bins_(precision(), [this](std::size_t bytes) { return bin_memory_->resize(bytes); }) {
  SolverOptions options = engine_.options();
  if (!parameters.empty()) options.parameters = parameters;
  for (EngineDevice& device : engine_.devices()) devices_.emplace_back(device, options);
  if (!devices_.empty()) bin_memory_.emplace(devices_.front().compute.host_pool());
  for (int round = 0; round < workers_per_device; ++round) {
    for (MapDevice& device : devices_) workers_.emplace_back(device);
  }
}

void Pipeline::poison() {
  for (Worker& worker : workers_) worker.poison();
}

Map Pipeline::make_map(const Lattice& lattice) {
  if (devices_.empty()) return Map(lattice, precision());
  return {lattice, precision(),
          devices_.front().compute.host_pool().for_transfers(map_bytes(lattice, precision()))};
}

Map Pipeline::pooled_map(const Lattice& lattice) {
  if (devices_.empty()) return Map(lattice, precision());
  return {lattice, precision(),
          devices_.front().compute.host_pool().for_map(map_bytes(lattice, precision()))};
}

void Pipeline::build_for(const Settings& settings) {
  const PotentialForm form = form_of(settings);
  for (MapDevice& device : devices_) {
    if (form.smear == 0) device.regions.build_for(form);
    if (!form.has_cutoff()) device.mesh.build_for(grade_for(form).window);
  }
}

SolveInput Pipeline::start(const Sum& sum, MemoryLimits room, const Callbacks& callbacks) {
  const Split& split = sum.split;
  const Lattice& lattice = *sum.lattice;
  const PotentialForm form = form_of(sum.settings);
  if (split.has_mesh() || split.by_regions) build_for(sum.settings);
  if (split.has_mesh()) {
    // The rest is for the slabs.
    require_mesh_to_fit(split, sum.charges, lattice, sum.settings, precision(),
                        {room.total / 4 * 3, room.buffer});
  }
  // The workers share one copy of a direct sum's atoms, so the frame before must be done with it.
  if (!split.by_regions && split.radius > 0) {
    for (Worker& worker : workers_) worker.queue().finish();
  }

  SolveInput input{lattice, precision(), sum.settings.exclusion_radius()};
  const auto bin = [&] {
    if (!split.by_regions) return;
    input.grid = &grid_.emplace(lattice, split.radius);
    BinOptions options{sum.settings.cell, form.charge_scale};
    if (input.exclusion == 0)
      options.close_distance = ClosePoints::distance(lattice, form.tolerance, precision());
    bins_.sort(sum.atoms, *grid_, options);
    input.bins = &bins_;
  };
  const StartedSum started =
      engine_.start(sum, {room, instruments_.poison, instruments_.serial}, callbacks, {bin});
  host_times_.binning -= started.waiting_seconds;
  input.room = started.room;
  input.mesh = started.mesh;
  input.has_direct_sum = started.direct != nullptr;
  if (input.has_direct_sum) {
    for (EngineDevice& device : engine_.devices()) device.queue.finish();
  }
  if (split.by_regions && !bins_.close_pairs().empty()) {
    close_points_.sum(bins_, *grid_, started.term, precision());
    input.close_points = &close_points_;
  }
  return input;
}

Slab Pipeline::solve_staged(Worker& worker, const SolveInput& input, PlaneRange planes,
                            bool poisoned) {
  const std::span<std::byte> values =
      worker.staging(input.lattice.plane_points() * planes.count * value_size(precision()));
  if (poisoned) std::ranges::fill(values, poison_byte);
  worker.solve(input, planes, values, poisoned);
  return Slab::view(input.lattice, planes, precision(), values.data());
}

bool Pipeline::passes_self_test(std::size_t device) {
  const SelfTestCase test(sum_.split, sum_.settings);
  const SolveInput input = start({.settings = test.settings,
                                  .targets = test.lattice.extent(),
                                  .atoms = test.atoms,
                                  .charges = charges_of(test.atoms),
                                  .split = sum_.split,
                                  .lattice = &test.lattice},
                                 SelfTestCase::room, {});
  const PlaneRange all = test.lattice.planes();
  workers_[device].reserve(input.sizes({&all, 1}), input.room);
  Verifier verifier(test.atoms, test.lattice, test.settings, Coverage::all);
  verifier.check(solve_staged(workers_[device], input, all, true));
  // The mesh was not chosen for this case, so the tolerance does not apply.
  return verifier.result().points_wrong == 0;
}

void Pipeline::sort_ahead(std::span<const Atom> atoms, const Lattice& lattice,
                          const Settings& settings, SortedAhead& ahead) {
  ahead.charges.reset();
  const PotentialForm form = form_of(settings);
  if (form.has_cutoff()) return;
  const Charges charges = charges_of(atoms);
  const Split split = map_split(charges, lattice, settings, instruments_.methods);
  if (!split.has_mesh()) return;
  const MeshLayout layout(split, form, charges, lattice.extent(), settings.cell);
  if (!layout.fits(charges.count, precision(), room())) return;
  if (!ahead.atoms) ahead.atoms = std::make_unique<MeshAtoms>(devices_.front().compute);
  ahead.atoms->sort(layout, atoms, form.charge_scale);
  ahead.charges = charges;
}

SolveInput Pipeline::prepare(std::span<const Atom> atoms, const Lattice& lattice, Settings settings,
                             const SolveTerms& terms, const Callbacks& callbacks) {
  lattice.validate();
  settings.validate();
  require_precision(form_of(settings), precision());
  if (terms.tolerance) settings.tolerance = terms.tolerance;
  engine_.hand_to(this);
  last_was_in_float64_ = false;
  Stopwatch stopwatch;
  std::optional<Charges> known;
  if (terms.ahead != nullptr) known.swap(terms.ahead->charges);
  sum_ = {.settings = settings,
          .targets = lattice.extent(),
          .atoms = atoms,
          .charges = known || form_of(settings).has_cutoff() ? known.value_or(Charges{})
                                                             : charges_of(atoms),
          .lattice = &lattice};
  engine_.plan(sum_, [&](const Charges& charges) {
    return map_split(charges, lattice, settings, instruments_.methods);
  });
  if (known && sum_.strays.empty()) sum_.sorted = &terms.ahead->atoms;
  if (instruments_.self_test) {
    const KernelParameters& shape = devices_.front().regions.shape().parameters;
    engine_.self_test(fmt::format("map {} {}", programs_of(sum_), shape), [&](std::size_t device) {
      const bool passed = passes_self_test(device);
      stopwatch = {};
      return passed;
    });
  }
  host_times_ = {};
  SolveInput input = start(sum_, terms.room, callbacks);
  input.excluded_value = terms.excluded_value;
  host_times_.binning += stopwatch.seconds();
  return input;
}

PlaneSource Pipeline::planes_of(const SolveInput& input, std::size_t busy_workers) {
  return [this, own = input, busy_workers](int plane) mutable {
    own.excluded_value = 0;
    const PlaneRange planes{plane, 1};
    Worker& worker = workers_.front();
    worker.queue().finish();
    worker.reserve(own.sizes(own.plan({&planes, 1}, 1, busy_workers)), own.limits(busy_workers));
    return solve_staged(worker, own, planes, false);
  };
}

std::optional<double> Pipeline::probe(const SolveInput& input, std::size_t busy_workers) {
  if (!instruments_.refines) return std::nullopt;
  return expected_error(input).tighter_tolerance(planes_of(input, busy_workers));
}

void Pipeline::share_out(const SolveInput& input, std::span<const PlaneRange> slabs,
                         const SlabWork& work, const std::function<void()>& on_failure) {
  const BufferSizes sizes = input.sizes(slabs);
  const std::size_t working = std::min(instruments_.serial ? 1 : workers_.size(), slabs.size());
  std::atomic<std::size_t> next = working;
  for (Worker& worker : workers_) worker.log() = {};
  engine_.share_out(working, [&](std::size_t index) {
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
  });
}

int Pipeline::slabs_for(const Lattice& lattice, bool can_cancel) const {
  const int most = split().has_mesh() ? slabs_per_device_with_mesh : slabs_per_device;
  if (instruments_.serial) return 1;
  if (devices_.size() > 1) return most * static_cast<int>(devices_.size());
  const auto full_slabs =
      static_cast<int>(std::max<std::int64_t>(lattice.points() / points_to_fill_a_gpu, 1));
  // A CPU has no transfers to hide, but is slow enough to be cancelled.
  if (devices_.front().compute.zero_copy()) return can_cancel ? full_slabs : 1;
  return std::min(full_slabs, most);
}

void Pipeline::fill(const SolveInput& input, Map& map, const Callbacks& callbacks) {
  const Lattice& lattice = map.lattice();
  const PlaneRange all = lattice.planes();
  const int thickness = slab_thickness(
      lattice, precision(), slabs_for(lattice, callbacks.cancelled != nullptr), most_slab_bytes);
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

void Pipeline::solve_into(std::span<const Atom> atoms, Map& map, const Settings& settings,
                          const Callbacks& callbacks) {
  if (map.precision() != precision()) throw InputError("the map's precision is not the solver's");
  const Lattice& lattice = map.lattice();
  const PlaneRange all = lattice.planes();
  if (devices_.empty())
    return stream_reference(atoms, lattice, settings, {&all, 1}, into(map, callbacks));

  const SolveInput input = prepare(atoms, lattice, settings, {room()}, callbacks);
  fill(input, map, callbacks);
  if (!instruments_.refines) return;
  const auto plane_of = [&](int plane) { return map.slab({plane, 1}); };
  if (const auto tolerance = expected_error(input).tighter_tolerance(plane_of)) {
    stream_exactly(atoms, lattice, settings, {room(), 0, tolerance}, {&all, 1},
                   into(map, callbacks), callbacks);
  }
}

void Pipeline::stream(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                      std::span<const PlaneRange> ranges, const SlabSink& sink,
                      const Callbacks& callbacks) {
  if (devices_.empty()) return stream_reference(atoms, lattice, settings, ranges, sink);
  const SolveInput input = prepare(atoms, lattice, settings, {room()}, callbacks);
  if (const std::optional<double> tolerance = probe(input))
    return stream_exactly(atoms, lattice, settings, {room(), 0, tolerance}, ranges, sink,
                          callbacks);
  stream_slabs(input, ranges, sink);
}

void Pipeline::stream_slabs(const SolveInput& input, std::span<const PlaneRange> ranges,
                            const SlabSink& sink) {
  const std::vector<PlaneRange> slabs =
      input.plan(ranges, stream_thickness(input.lattice, precision()), workers_per_device);
  OrderedSink ordered(input.lattice, precision(), sink,
                      4 * most_slab_bytes * (devices_.size() - 1));
  share_out(
      input, slabs,
      [&](Worker& worker, std::size_t slab) {
        ordered.deliver(slab, solve_staged(worker, input, slabs[slab], instruments_.poison));
      },
      [&] { ordered.abandon(); });
}

void Pipeline::stream_reference(std::span<const Atom> atoms, const Lattice& lattice,
                                const Settings& settings, std::span<const PlaneRange> ranges,
                                const SlabSink& sink) {
  lattice.validate();
  const Stopwatch sorting;
  const Reference reference(atoms, lattice, settings);
  host_times_ = {.binning = sorting.seconds()};
  std::vector<std::byte> staging;
  for (const PlaneRange& planes : cut(ranges, stream_thickness(lattice, precision()))) {
    staging.resize(lattice.plane_points() * planes.count * value_size(precision()));
    const Stopwatch summing;
    reference.fill(planes, precision(), 0, staging);
    host_times_.kernel += summing.seconds();
    sink(Slab::view(lattice, planes, precision(), staging.data()));
  }
}

Pipeline* Pipeline::in_float64() {
  if (in_float64_ || engine_.in_float64() == nullptr) return in_float64_.get();
  in_float64_ = std::make_unique<Pipeline>(*engine_.in_float64());
  in_float64_->set_instruments({.poison = instruments_.poison, .self_test = true});
  return in_float64_.get();
}

void Pipeline::stream_exactly(std::span<const Atom> atoms, const Lattice& lattice,
                              const Settings& settings, const SolveTerms& terms,
                              std::span<const PlaneRange> ranges, const SlabSink& sink,
                              const Callbacks& callbacks) {
  Pipeline* const precise = in_float64();
  if (precise == nullptr) {
    const bool rounds = precision() == Precision::float32;
    SolveTerms own = terms;
    if (rounds && own.tolerance) own.tolerance = for_float32(*own.tolerance);
    const SolveInput input = prepare(atoms, lattice, settings, own, callbacks);
    if (rounds) require_tolerance(atoms, lattice, settings, planes_of(input, workers_per_device));
    return stream_slabs(input, ranges, sink);
  }

  // The two take turns in the devices' memory.
  for (Worker& worker : workers_) worker.queue().finish();
  engine_.hand_to(precise);
  std::vector<float> rounded;
  precise->stream_slabs(precise->prepare(atoms, lattice, settings, terms, callbacks), ranges,
                        [&](const Slab& slab) {
                          const auto values = std::get<std::span<const double>>(slab.values);
                          rounded.assign(values.begin(), values.end());
                          sink({slab.planes, std::span<const float>(rounded)});
                        });
  host_times_ = precise->times();
  last_was_in_float64_ = true;
  precise->engine_.hand_to(this);
}

opencl::CommandLog Pipeline::commands_of(MapDevice& device) {
  opencl::CommandLog all;
  for (Worker& worker : workers_) {
    if (&worker.device() == &device) all.append(worker.log());
  }
  if (!split().has_mesh()) return all;
  device.mesh.queue().finish();  // A device without a slab has not waited for it.
  opencl::CommandLog mesh = device.mesh.queue().log();
  // The host does not wait for a mesh, and knows that it has ended when a slab has.
  if (!instruments_.serial && !all.kernels.periods.empty() && !mesh.kernels.periods.empty()) {
    mesh.kernels.periods.back().end = all.kernels.periods.front().end;
  }
  all.append(mesh);
  return all;
}

// Devices have clocks of their own, so each is summed up alone, and the busiest counts.
SolveTimes Pipeline::times(Clock clock) {
  if (last_was_in_float64_) return host_times_;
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
