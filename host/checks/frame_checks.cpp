#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "checks/cell_checks.hpp"
#include "checks/drift.hpp"
#include "cutcp/checks.hpp"

namespace cutcp {

class FrameChecks::Impl {
 public:
  enum Kind { net_charge, out_of_reach, drift, overlap, cut_molecule, kinds };

  void give(std::size_t kind, const std::string& message, const WarningHandler& warn) {
    if (message.empty() || !findings[kind].empty()) return;
    findings[kind] = message;
    if (warn) warn(message);
  }

  void check_first(std::span<const Atom> atoms, const Settings& settings,
                   const WarningHandler& warn) {
    give(net_charge, background_note(atoms, settings), warn);
    if (!lattice) return;
    drift_watch.emplace(*lattice, atoms);
    if (settings.cell || settings.is_full_range() || reaches(atoms, *lattice, settings.cutoff)) {
      return;
    }
    give(out_of_reach,
         "no atom of the first frame is within the cutoff of the lattice; check `origin`", warn);
  }

  std::optional<Lattice> lattice;
  std::optional<DriftWatch> drift_watch;
  std::uint64_t frames = 0;
  std::array<std::string, kinds> findings;
  CutWatch cut_watch;
  OverlapFinder overlaps;
};

FrameChecks::FrameChecks(const std::optional<Lattice>& lattice)
    : impl_(std::make_unique<Impl>(Impl{lattice})) {}
FrameChecks::~FrameChecks() = default;
FrameChecks::FrameChecks(FrameChecks&&) noexcept = default;
FrameChecks& FrameChecks::operator=(FrameChecks&&) noexcept = default;

void FrameChecks::reset() {
  *impl_ = {.lattice = impl_->lattice, .overlaps = std::move(impl_->overlaps)};
}

void FrameChecks::check(std::span<const Atom> atoms, const Settings& settings,
                        const std::optional<Cell>& own_cell, std::optional<std::int64_t> number,
                        const WarningHandler& warn) {
  const auto look_for = [&](Impl::Kind kind, const auto& find) {
    if (!impl_->findings[kind].empty()) return;
    const std::string found = find();
    if (found.empty()) return;
    impl_->give(kind, number ? fmt::format("frame {}: {}", *number, found) : found, warn);
  };
  if (impl_->frames == 0) impl_->check_first(atoms, settings, warn);
  if (impl_->drift_watch && !settings.cell) {
    look_for(Impl::drift, [&] { return impl_->drift_watch->check(atoms); });
  }
  if (!settings.cell && own_cell) {
    look_for(Impl::cut_molecule, [&] { return impl_->cut_watch.check(atoms, *own_cell); });
  }
  // This would slow a GPU's frames. The first frame is not enough: a fit leaves it as it is, and
  // turns all others.
  if (std::has_single_bit(++impl_->frames) && settings.cell) {
    look_for(Impl::overlap, [&] { return impl_->overlaps.check(atoms, *settings.cell); });
  }
}

std::vector<std::string> FrameChecks::findings() const {
  return {impl_->findings.begin(), impl_->findings.end()};
}

void FrameChecks::adopt(std::span<const std::string> findings, const WarningHandler& warn) {
  for (std::size_t kind = 0; kind < std::min<std::size_t>(findings.size(), Impl::kinds); ++kind) {
    impl_->give(kind, findings[kind], warn);
  }
}

}  // namespace cutcp
