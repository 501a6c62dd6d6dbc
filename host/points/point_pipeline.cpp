#include "points/point_pipeline.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cutcp/error.hpp"
#include "model/mesh_error.hpp"
#include "points/point_errors.hpp"
#include "support/callbacks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

Sum sum_for(const PointTask& task, const PointPlaces& places, const Charges& charges,
            const Split& split) {
  return {task.settings,       places.targets().box, task.atoms, charges, split, {},
          task.groups.of_atoms};
}

bool needs_own_groups(const PointTask& task, const Split& split) {
  return task.has_groups() && (task.settings.cell || split.has_mesh());
}

// Whether all points leave out one group where it is given, and the host would take long over that.
bool has_large_region(const PointTask& task) {
  if (!task.has_groups() || !task.groups.as_given) return false;
  const std::int32_t group = task.groups.of_points.front();
  const auto atoms = static_cast<std::size_t>(std::ranges::count(task.groups.of_atoms, group));
  return group >= 0 && atoms * task.points.size() > 1'000'000 &&
         std::ranges::count(task.groups.of_points, group) == std::ssize(task.points);
}

// The parts decide the order of the sums, so they must not depend on how the points are shared.
std::size_t parts_for(const DirectPlan& plan, std::size_t points) {
  const std::size_t to_fill_a_device = (plan.width() > 1 ? 1 << 6 : 1 << 17) / points;
  // Fewer atoms than this do not repay adding up a part, and more keep one work-item too long.
  const std::size_t worthwhile = plan.usual_visits() / 256 / plan.width();
  const std::size_t needed = plan.most_visits() / 30'000 / plan.width() + 1;
  std::size_t parts = std::max(std::min({to_fill_a_device, worthwhile, std::size_t{1024}}), needed);
  // In step with the atoms of a solvent's molecules, a part would sum charges of one sign, and its
  // large total would round badly.
  while (std::gcd(parts, std::size_t{2} * 3 * 5 * 7) > 1) ++parts;
  return parts;
}

// Points that lie together read the same atoms and the same part of the mesh. So they are sorted
// into these cubes.
KeyGrid cubes_for(const PointTargets& targets) {
  constexpr double points_per_cube = 32;
  const Vec3 size = difference(targets.box.high, targets.box.low);
  std::array<int, 3> cubes{};
  for (double edge = 1;; edge *= 1.1) {
    for (int axis = 0; axis < 3; ++axis) cubes[axis] = static_cast<int>(size[axis] / edge) + 1;
    if (1.0 * cubes[0] * cubes[1] * cubes[2] <= targets.count / points_per_cube + 1)
      return key_grid(targets.box.low, {edge, edge, edge}, cubes);
  }
}

// In order. None, unless they are few among many.
std::vector<std::uint32_t> far_points(const PointTask& task) {
  const std::span<const Vec3> points = task.points;
  if (task.settings.cell || !task.settings.is_full_range() || points.size() < 1000) return {};
  struct Far {
    std::vector<std::uint32_t> points;
    void add(const Far& more) {
      points.insert(points.end(), more.points.begin(), more.points.end());
    }
  };
  const Extent core = core_of(points.size(), [&](std::size_t n) { return points[n]; });
  const Far far = reduce_in_chunks<Far>(points.size(), 1 << 12, [&](std::size_t n, Far& own) {
    if (!holds(core, points[n])) own.points.push_back(static_cast<std::uint32_t>(n));
  });
  return far.points.size() <= points.size() / 100 ? far.points : std::vector<std::uint32_t>();
}

}  // namespace

PointPipeline::PointPipeline(const Engine& engine) : owner_(engine) {
  for (EngineDevice& device : engine_.devices()) {
    const Kernel kernel = resolve(engine_.options().kernel, device.compute.device());
    if (kernel != Kernel::tiled && kernel != Kernel::vector)
      throw InputError("at points, `kernel` can be auto, tiled, vector or reference");
    workers_.emplace_back(device, engine_.options().poison);
  }
}

// The best split that the devices have room for.
Split PointPipeline::choose_split(const PointTask& task, const PointPlaces& places,
                                  const Charges& charges, Methods methods) {
  PointTargets targets = places.targets();
  std::vector<Split> splits =
      point_splits(charges, targets, task.settings, engine_.precision(), methods);
  if (needs_own_groups(task, splits.front())) {
    groups_.sort(task);
    if (!has_large_region(task)) targets.group_pairs = groups_.pairs();
    splits = point_splits(charges, targets, task.settings, engine_.precision(), methods);
  }

  const MemoryLimits room = engine_.room();
  const PotentialForm form = form_of(task.settings);
  const auto fits = [&](const Split& split) {
    if (!split.has_mesh()) return true;  // If it does not, the upload says so.
    const double atoms = DirectPlan::expected_bytes(charges, split, targets.box, task.settings.cell,
                                                    engine_.precision());
    // The rest is for the points.
    const double left = 0.75 * static_cast<double>(room.total) - atoms;
    return left > 0 && MeshLayout(split, form, charges, targets.box, task.settings.cell)
                           .fits(charges.count, engine_.precision(),
                                 {static_cast<std::uint64_t>(left), room.buffer});
  };
  const auto best = std::ranges::find_if(splits, fits);
  if (best != splits.end()) return *best;
  throw InputError(
      "the atoms and their mesh do not fit the device; check the cell, raise `device_memory`, or "
      "use another `device`");
}

void PointPipeline::sort_on_host(const PointPlaces& places) {
  const KeyGrid cubes = cubes_for(places.targets());
  sort_.collect(places.all().size(), keys_in(cubes),
                [cubes, all = places.all()](std::size_t first, std::size_t end, auto add) {
                  for (std::size_t n = first; n < end; ++n)
                    add(key_in(cubes, all[n]), static_cast<std::uint32_t>(n));
                });
  order_.resize(sort_.count());
  sort_.place([&](std::size_t slot, std::uint32_t point) { order_[slot] = point; });
}

// Each device sorts all points, and then takes its share.
void PointPipeline::sort_on_devices(const PointTask& task, const PointPlaces& places) {
  given_points_->assign(places.all(), task.groups.of_points);
  for (PointWorker& worker : workers_)
    worker.sort().sort(*given_points_, cubes_for(places.targets()));
}

void PointPipeline::share_out(const PointInput& input, PointValues& values,
                              const Callbacks& callbacks) {
  const std::size_t points = input.task.points.size();
  const std::size_t each = (points + workers_.size() - 1) / workers_.size();
  engine_.share_out((points + each - 1) / each, [&](std::size_t n) {
    workers_[n].solve(input, n * each, std::min((n + 1) * each, points), values, callbacks);
  });
}

// The values start at 0.
PointInput PointPipeline::start(const Sum& sum, const PointTask& task, const PointPlaces& places,
                                MemoryLimits room, PointValues& values,
                                const Callbacks& callbacks) {
  // A solve that was cancelled may have left commands.
  engine_.drain();
  for (PointWorker& worker : workers_) worker.drain();
  // The two ways to sort share the room differently.
  if (std::exchange(sorted_on_devices_, sum.sorts_on_devices) != sum.sorts_on_devices) {
    for (EngineDevice& device : engine_.devices()) device.compute.release_arrays();
  }
  if (sum.sorts_on_devices && !given_points_) {
    for (PointWorker& worker : workers_) worker.sort();  // Only one thread may build programs.
    given_points_.emplace(engine_.devices().front().compute.host_pool());
  }

  const auto sort_points = [&] {
    sum.sorts_on_devices ? sort_on_devices(task, places) : sort_on_host(places);
  };
  const auto clear_values = [&] {
    values = {zeros<double>(task.points.size()), zeros<Vec3>(task.points.size())};
  };
  PointInput input{
      engine_.start(sum, {room, engine_.options().poison}, callbacks, {sort_points, clear_values}),
      task, places};
  if (!sum.sorts_on_devices) input.order = order_;
  if (input.direct != nullptr) input.parts = parts_for(*input.direct, task.points.size());
  return input;
}

// The points are some of the case's atoms, so each sits on one.
bool PointPipeline::passes_self_test(const PointTask& task, std::size_t device) {
  const SelfTestCase test(split_, task.settings);
  std::vector<Vec3> points(50);
  for (std::size_t n = 0; n < points.size(); ++n) points[n] = test.atoms[n].position;
  std::vector<std::int32_t> groups(task.has_groups() ? test.atoms.size() : 0);
  for (std::size_t n = 0; n < groups.size(); ++n) groups[n] = static_cast<std::int32_t>(n / 3) - 1;
  const PointTask small{test.atoms,
                        points,
                        test.settings,
                        {groups, std::span(groups).first(std::min(groups.size(), points.size()))}};
  const Charges charges = charges_of(test.atoms);
  std::vector<Vec3> images;
  const PointPlaces places(small, charges, images);
  PointValues values;
  PointInput input =
      start(sum_for(small, places, charges, split_), small, places, SelfTestCase::room, values, {});
  OwnGroups own_groups;
  if (needs_own_groups(small, split_)) {
    own_groups.sort(small);
    input.groups = &own_groups;
  }
  workers_[device].solve(input, 0, points.size(), values, {});
  // The split was not chosen for this case.
  const PointVerification outcome =
      verify_points(test.atoms, points, values, test.settings, small.groups, engine_.precision());
  const double allowed = std::max(3 * input.term.form.tolerance, 1e-5);
  return outcome.worst_share_of_bound < HUGE_VAL && outcome.potential_l2_error <= allowed &&
         outcome.field_l2_error <= allowed;
}

// The host's sort serves as well, so a driver's fault here need not stop a solve.
bool PointPipeline::devices_sort_right(const PointTask& task) try {
  const SortTestCase test(split_, task.settings);
  std::vector<std::int32_t> groups(task.has_groups() ? test.atoms.size() : 0);
  std::iota(groups.begin(), groups.end(), -1);
  const PointTask large{
      test.atoms,
      test.points,
      test.settings,
      {groups, std::span(groups).first(std::min(groups.size(), test.points.size()))}};
  const Charges charges = charges_of(test.atoms);
  std::vector<Vec3> images;
  const PointPlaces places(large, charges, images);
  Sum sum = sum_for(large, places, charges, split_);
  PointValues by_host, by_devices;
  share_out(start(sum, large, places, SelfTestCase::room, by_host, {}), by_host, {});
  sum.sorts_on_devices = true;
  share_out(start(sum, large, places, SelfTestCase::room, by_devices, {}), by_devices, {});
  return by_host.potential == by_devices.potential && by_host.field == by_devices.field;
} catch (const opencl::BuildError&) {
  if (!engine_.options().kernel_folder.empty()) throw;  // The user's sources are theirs to mend.
  return false;
} catch (const Error&) {
  return false;
}

PointValues PointPipeline::solve_on_one_mesh(const PointTask& task, const PointPlaces& places,
                                             const Charges& charges, const Callbacks& callbacks,
                                             Methods methods) {
  Sum sum = sum_for(task, places, charges, {});
  engine_.plan(sum, [&](const Charges& own) { return choose_split(task, places, own, methods); });
  split_ = sum.split;
  const std::string programs = programs_of(sum);
  engine_.self_test("points " + programs,
                    [&](std::size_t device) { return passes_self_test(task, device); });
  if (engine_.should_sort_on_devices(sum, task.points.size())) {
    if (!sorts_right_.contains(programs)) sorts_right_.emplace(programs, devices_sort_right(task));
    sum.sorts_on_devices = sorts_right_.at(programs);
  }

  PointValues values;
  PointInput input = start(sum, task, places, engine_.room(), values, callbacks);
  const bool by_mesh = split_.has_mesh() && has_large_region(task);
  if (needs_own_groups(task, split_) && !by_mesh) input.groups = &groups_;
  share_out(input, values, callbacks);
  if (by_mesh) leave_out_region(task, callbacks, values);
  leave_out_others(task, values);
  return values;
}

// Does what OwnGroups does, on the device: an open mesh takes off the region's smooth part, and the
// pairs put back the near part of its images.
void PointPipeline::leave_out_region(const PointTask& task, const Callbacks& callbacks,
                                     PointValues& values) {
  Settings open = task.settings;
  open.cell.reset();
  Atoms opposite, images;
  Bounds points;
  for (const Vec3& point : task.points) points.add(point);
  for (std::size_t n = 0; n < task.atoms.size(); ++n) {
    if (task.groups.of_atoms[n] == task.groups.of_points.front())
      opposite.push_back({task.atoms[n].position, -task.atoms[n].charge});
  }
  if (task.settings.cell) {
    const Periodicity cell(*task.settings.cell);
    const Periodicity::Window window = cell.window(grown(points.box, split_.radius));
    for (const Atom& atom : opposite) {
      cell.for_each_image(atom.position, window, [&](const Vec3& image) {
        if (length(difference(image, atom.position)) > on_atom_distance)
          images.push_back({image, -atom.charge});
      });
    }
  }
  Atoms both = opposite;
  both.insert(both.end(), images.begin(), images.end());
  const PointTask alone{both, task.points, open, {}};
  const Charges charges = charges_of(both);
  std::vector<Vec3> unused_images;
  const PointPlaces places(alone, charges, unused_images);
  Sum sum = sum_for(alone, places, charges, split_);
  sum.atoms = opposite;
  sum.paired = images;
  PointValues unused;
  share_out(start(sum, alone, places, engine_.room(), unused, callbacks), values, callbacks);
}

PointValues PointPipeline::solve_in_float64(const PointTask& task, const PointPlaces& places,
                                            const Charges& charges, const Callbacks& callbacks,
                                            Methods methods) {
  if (!in_float64_) in_float64_ = std::make_unique<PointPipeline>(*engine_.in_float64());
  // The two take turns in the devices' memory.
  engine_.hand_to(in_float64_.get());
  in_float64_->engine_.hand_to(in_float64_.get());
  PointValues values = in_float64_->solve_on_one_mesh(task, places, charges, callbacks, methods);
  in_float64_->engine_.hand_to(this);
  engine_.hand_to(this);
  split_ = in_float64_->split_;
  return values;
}

// A sum's error follows the charges, and not the values. Where those are small, the mesh must be
// finer, and float32 may round too much.
PointValues PointPipeline::solve_together(const PointTask& task, const Callbacks& callbacks,
                                          Methods methods) {
  const Charges charges = charges_of(task.atoms);
  const PointPlaces places(task, charges, images_);
  const bool is_single = engine_.precision() == Precision::float32;
  const double finest = is_single ? 1e-6 : 1e-8;
  PointTask own = task;
  // For a few points or atoms, a finer grade costs less than the risk of a second sum.
  if (4 * task.points.size() < task.atoms.size() || (is_single && task.atoms.size() < 64)) {
    own.settings.tolerance = std::max(task.settings.relative_tolerance() / 10, finest);
  }
  PointValues values = solve_on_one_mesh(own, places, charges, callbacks, methods);
  if (!task.settings.is_full_range()) return values;

  const AllowedErrors allowed = allowed_errors(values, task.settings, engine_.precision());
  const double needed =
      split_.has_mesh() ? needed_accuracy(allowed, charges, split_, task.settings) : HUGE_VAL;
  const bool is_coarse = needed < split_.grade.accuracy;
  const bool is_past_float32 = is_single && needed < finest;
  if (is_coarse && split_.grade.accuracy > finest &&
      !(is_past_float32 && engine_.in_float64() != nullptr)) {
    own.settings.tolerance = std::max(needed / 3, finest);
    values = solve_on_one_mesh(own, places, charges, callbacks, methods);
  }
  const bool may_round =
      is_single &&
      allowed.potential < rounding_error(charges, split_, places.targets().box, task.settings);
  if (!is_past_float32 && (!may_round || rounds_little(task, values, allowed))) return values;

  if (engine_.in_float64() == nullptr) {
    require_tolerance(task, values);
    return values;
  }
  if (is_coarse) own.settings.tolerance = std::max(needed / 3, 1e-8);
  return solve_in_float64(own, places, charges, callbacks, methods);
}

PointValues PointPipeline::solve_once(const PointTask& task, const Callbacks& callbacks,
                                      Methods methods) {
  engine_.hand_to(this);
  const Charges charges = charges_of(task.atoms);
  return solve_on_one_mesh(task, PointPlaces(task, charges, images_), charges,
                           one_at_a_time(callbacks), methods);
}

PointValues PointPipeline::solve(const PointTask& task, const Callbacks& callbacks,
                                 Methods methods) {
  const Callbacks in_turn = one_at_a_time(callbacks);
  require_precision(form_of(task.settings), engine_.precision());
  engine_.hand_to(this);
  const std::vector<std::uint32_t> far = far_points(task);
  if (far.empty()) return solve_together(task, in_turn, methods);

  // Each far point gives its place to one of the others, and then gets a sum of its own.
  std::vector<Vec3>& points = near_points_;
  points.resize(task.points.size());
  in_chunks(points.size(), 1 << 12, [&](std::size_t first, std::size_t end) {
    std::copy(&task.points[first], task.points.data() + end, &points[first]);
  });
  std::size_t near = 0;
  while (near < far.size() && far[near] == near) ++near;
  for (const std::uint32_t n : far) points[n] = points[near];
  const PointValues apart = solve_together(PartOfTask(task, far).task(), in_turn, Methods::all);
  PointValues values =
      solve_together({task.atoms, points, task.settings, task.groups}, in_turn, methods);
  for (std::size_t n = 0; n < far.size(); ++n) {
    values.potential[far[n]] = apart.potential[n];
    values.field[far[n]] = apart.field[n];
  }
  return values;
}

}  // namespace cutcp
