#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

std::uint64_t room_for_sorts(MemoryLimits room) {
  return room.total / 8;
}

// Each atom has at most this many in the direct sum.
double images_per_atom(const Sum& sum) {
  if (sum.split.radius == 0) return 0;
  if (!sum.settings.cell) return 1;
  const Extent fractions =
      Periodicity(*sum.settings.cell).window(grown(sum.targets, sum.split.radius)).fractions;
  double images = 1;
  for (const double width : difference(fractions.high, fractions.low))
    images *= std::floor(width) + 1;
  return images;
}

}  // namespace

Engine::Engine(const std::vector<Device>& devices, const SolverOptions& options)
    : impl_(std::make_shared<Impl>(devices, options, false)) {}

Engine::Impl::Impl(const std::vector<Device>& devices, const SolverOptions& options, bool profiles)
    : options_(options) {
  if (options.kernel == Kernel::reference) return;
  if (devices.empty()) throw InputError("a solver needs a device, or the reference kernel");
  for (const Device& device : devices) devices_.emplace_back(device, options, profiles);
  mesh_.emplace(devices_.front().compute);
  direct_.emplace(devices_.front().compute);
}

MemoryLimits Engine::Impl::room() const {
  MemoryLimits room = unlimited;
  for (const EngineDevice& device : devices_) room = tighter(room, device.compute.room());
  return room;
}

void Engine::Impl::hand_to(const void* user) {
  if (std::exchange(user_, user) == user) return;
  drain();
  for (EngineDevice& device : devices_) device.compute.release_arrays();
}

const Engine* Engine::Impl::in_float64() {
  if (in_float64_) return &*in_float64_;
  std::vector<Device> devices;
  devices.reserve(devices_.size());
  for (const EngineDevice& device : devices_) devices.push_back(device.compute.device());
  if (precision() == Precision::float64 || !std::ranges::all_of(devices, &Device::has_float64))
    return nullptr;
  SolverOptions options = options_;
  options.precision = Precision::float64;
  options.work_group = 0;
  options.parameters.clear();
  in_float64_.emplace(devices, options).impl().sort_on_devices_from(least_for_device_sort_);
  return &*in_float64_;
}

void Engine::Impl::drain() noexcept {
  for (EngineDevice& device : devices_) {
    for (CommandQueue* queue : {&device.mesh.queue(), &device.queue}) {
      queue->drain();
      queue->log() = {};
    }
  }
}

void Engine::Impl::plan(Sum& sum, const std::function<Split(const Charges&)>& choose_split) {
  const bool found = find_strays(sum.atoms, sum.charges, sum.targets, sum.settings, strays_);
  if (found) sum.split = choose_split(strays_.charges);
  if (found && strays_.suit(sum.split, form_of(sum.settings))) {
    sum.atoms = sum.paired = strays_.others;
    sum.strays = strays_.atoms;
    sum.charges = strays_.charges;
  } else {
    sum.split = choose_split(sum.charges);
  }
}

bool Engine::Impl::should_sort_on_devices(const Sum& sum, std::size_t points) const {
  if (sum.atoms.empty() || sum.atoms.size() + points < least_for_device_sort_) return false;
  const double images = static_cast<double>(sum.atoms.size()) * images_per_atom(sum);
  const auto others = static_cast<double>(std::max(sum.atoms.size(), points));
  // The images' arrays and the others grow apart from each other, so each may take half.
  const auto real = static_cast<double>(value_size(precision()));
  const double bytes = std::max(images * (16 * real + 32), others * (8 * real + 120));
  return bytes <= static_cast<double>(std::min(room_for_sorts(room()) / 2, room().buffer)) &&
         std::ranges::all_of(devices_, [&](const EngineDevice& device) {
           return sorts_well(device.compute, std::max(images, others));
         });
}

void Engine::Impl::give_atoms(const Sum& sum, bool poison) {
  if (!given_atoms_) given_atoms_.emplace(devices_.front().compute.host_pool());
  given_atoms_->assign(sum.atoms, sum.groups);
  for (EngineDevice& device : devices_) {
    if (!device.sort) device.sort.emplace(device.compute);
    device.sort->upload(*given_atoms_, poison, device.queue);
  }
}

void Engine::Impl::sort_pairs(const Sum& sum, const DirectTerm& term) {
  direct_->plan(term, sum.charges, !sum.groups.empty(), sum.targets, sum.settings.cell);
  if (!sum.sorts_on_devices) return direct_->sort(sum.paired, sum.groups);
  // All devices find the same counts.
  std::vector<std::span<const std::uint32_t>> first_atom(devices_.size());
  parallel_for(std::ssize(devices_), [&](std::size_t n) {
    first_atom[n] = devices_[n].sort->sort_for_direct(*direct_, devices_[n].queue);
  });
  direct_->set_first_atom(first_atom.front());
}

// Each device computes the whole mesh.
void Engine::Impl::start_meshes(const Sum& sum, const StartOptions& options,
                                const Callbacks& callbacks, StartedSum& started) {
  mesh_->set_charges(sum.charges, sum.strays, callbacks);
  if (!sum.sorts_on_devices) mesh_->set_atoms(sum.atoms, sum.sorted);
  for (EngineDevice& device : devices_) {
    DeviceMesh& mesh = device.mesh;
    mesh.upload(*mesh_, options.room, sum.sorts_on_devices ? &device.sort->for_mesh() : nullptr);
    if (sum.sorts_on_devices)
      device.sort->sort_for_mesh(mesh_->layout(), started.term.form.charge_scale, mesh.queue());
    const std::uint64_t taken = std::min<std::uint64_t>(mesh.reserved_bytes(), options.room.total);
    started.room.total = std::min(started.room.total, options.room.total - taken);
    if (options.poison) mesh.poison();
    if (options.serial) mesh.queue().finish();
    const double launched = time_now();
    mesh.spread_and_convolve(callbacks);
    if (options.serial) mesh.queue().finish();
    mesh.queue().log().kernels.periods.push_back({launched, time_now()});
    if (options.serial) started.waiting_seconds += time_now() - launched;
  }
}

StartedSum Engine::Impl::start(const Sum& sum, StartOptions options, const Callbacks& callbacks,
                               const std::vector<std::function<void()>>& own_work) {
  if (sum.sorts_on_devices) {
    give_atoms(sum, options.poison);
    options.room.total -= room_for_sorts(options.room);
  }
  const Split& split = sum.split;
  StartedSum started{.term = {form_of(sum.settings), split}, .room = options.room};
  const PotentialForm& form = started.term.form;
  std::vector<std::function<void()>> tasks;
  if (split.has_mesh()) {
    for (EngineDevice& device : devices_) device.mesh.queue().wait_for_uploads();
    mesh_->plan(MeshLayout(split, form, sum.charges, sum.targets, sum.settings.cell), split, form);
    started.mesh = &*mesh_;
    started.term.near = mesh_->near();
    tasks.emplace_back([&] { start_meshes(sum, options, callbacks, started); });
  }
  if (split.radius > 0 && !split.by_regions) {
    started.direct = &*direct_;
    tasks.emplace_back([&] { sort_pairs(sum, started.term); });
  }
  tasks.insert(tasks.end(), own_work.begin(), own_work.end());
  if (options.serial) {
    for (const auto& task : tasks) task();
  } else {
    parallel_for(std::ssize(tasks), [&](std::size_t n) { tasks[n](); });
  }

  if (started.direct == nullptr) return started;
  std::uint64_t taken = 0;
  for (EngineDevice& device : devices_) {
    device.queue.log() = {};
    device.direct.upload(*direct_, sum.lattice, started.room, device.queue,
                         sum.sorts_on_devices ? &device.sort->for_direct() : nullptr);
    taken = std::max<std::uint64_t>(taken, device.direct.reserved_bytes());
  }
  started.room.total -= taken;
  return started;
}

void Engine::Impl::share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<SideTask> others;
  for (std::size_t n = 1; n < count; ++n) {
    if (threads_.size() < n) threads_.emplace_back();
    others.push_back(threads_[n - 1].start([&work, n] { work(n); }));
  }
  if (count > 0) work(0);
  for (const SideTask& other : others) other.finish();
}

void Engine::Impl::self_test(const std::string& programs,
                             const std::function<bool(std::size_t)>& passes) {
  const bool is_built_in = options_.kernel_folder.empty() && options_.build_options.empty();
  if (!is_built_in || tested_.contains(programs)) return;
  for (std::size_t n = 0; n < devices_.size(); ++n) {
    if (!passes(n)) fail_self_test(devices_[n].compute.device(), options_.kernel);
  }
  tested_.insert(programs);
}

std::string programs_of(const Sum& sum) {
  const Split& split = sum.split;
  return fmt::format("{} {} {} {} {} {} {}", form_of(sum.settings).kernel_term,
                     split.has_mesh() ? split.grade.degree : 0, split.by_regions,
                     split.is_mesh_alone, split.radius == 0, split.radius == HUGE_VAL,
                     sum.groups.empty());
}

}  // namespace cutcp
