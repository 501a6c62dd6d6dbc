#include "cutcp/preparation.hpp"

#include <algorithm>
#include <map>

#include "analysis/joining.hpp"
#include "checks/cell_checks.hpp"
#include "cutcp/center.hpp"
#include "jobs/setup.hpp"
#include "model/potential.hpp"
#include "model/superposition.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {

namespace {

void require_positions(std::span<const Vec3> positions) {
  for (std::size_t n = 0; n < positions.size(); ++n) require_valid({positions[n]}, n);
}

// A frame's anchors, after a Poisson-Boltzmann solute has been made whole: a run's cell may have
// cut it, or parted its chains. A structure that is neither cut nor to be fitted stays as it lies.
class WholeSolute {
 public:
  WholeSolute(Frame& frame, const Anchors& given, const Settings& settings) : anchors_(given) {
    if (!is_pb(settings) || !frame.cell || frame.atoms.empty()) return;
    std::vector<Vec3> positions(frame.atoms.size());
    std::ranges::transform(frame.atoms, positions.begin(), &Atom::position);
    require_positions(positions);
    if (given.fit.empty() && !is_cut(frame.atoms, *frame.cell)) return;
    const std::optional<Joining> joining = Joining::of(positions, *frame.cell);
    if (!joining) return;
    const std::vector<Vec3> whole = joining->whole(positions, *frame.cell);
    std::map<Vec3, Vec3> moves;
    for (std::size_t n = 0; n < whole.size(); ++n) {
      if (length(difference(whole[n], positions[n])) > on_atom_distance)
        moves[positions[n]] = frame.atoms[n].position = whole[n];
    }
    const auto follow = [&](std::span<const Vec3> anchors, std::vector<Vec3>& moved) {
      require_positions(anchors);
      for (const Vec3& anchor : anchors)
        moved.push_back(moves.contains(anchor) ? moves.at(anchor) : anchor);
      return std::span<const Vec3>(moved);
    };
    anchors_ = {follow(given.center, center_), follow(given.fit, fit_)};
  }
  WholeSolute(const WholeSolute&) = delete;
  WholeSolute& operator=(const WholeSolute&) = delete;

  const Anchors& anchors() const { return anchors_; }

 private:
  std::vector<Vec3> center_, fit_;
  Anchors anchors_;
};

}  // namespace

class Preparation::Impl {
 public:
  Impl(Frame& frame, const Anchors& given, const PreparationOptions& options,
       const WarningHandler& warn)
      : settings_(options.settings),
        periodic_(is_periodic(frame, options.settings, options.periodic)) {
    const std::optional<Cell> cell = settings_for(frame, settings_, periodic_).cell;
    const WholeSolute solute(frame, given, settings_);
    const Anchors& anchors = solute.anchors();
    if (!anchors.center.empty()) centering_.emplace(anchors.center, cell);
    if (!anchors.fit.empty() && cell) joining_ = joining_for(anchors.fit, *cell);
    if (!anchors.fit.empty()) fit_target_ = whole(anchors.fit, cell);
    // The first frame is its own target.
    first = move(frame, {anchors.center});
    if (options.lattice) {
      lattice = options.lattice->around(frame.atoms, first.settings.cell, centering_.has_value());
    }
    checks_ = FrameChecks(lattice, anchors.fit.empty() ? options.motion : Motion::allow);
    checks_.check(frame.atoms, first.settings, frame.cell, {}, warn);
  }

  PreparedFrame prepare(Frame& frame, const Anchors& anchors) {
    if (anchors.fit.size() != fit_target_.size()) {
      throw InputError("`fit` must name the same atoms in each frame");
    }
    const PreparedFrame prepared = move(frame, WholeSolute(frame, anchors, settings_).anchors());
    checks_.check(frame.atoms, prepared.settings, frame.cell, {}, {});
    return prepared;
  }

  PreparedFrame first;
  std::optional<Lattice> lattice;

 private:
  static std::optional<Joining> joining_for(std::span<const Vec3> positions, const Cell& cell) {
    require_positions(positions);
    if (std::optional<Joining> joining = Joining::of(positions, cell)) return joining;
    throw InputError(
        "the atoms of `fit` touch their own periodic images, so they have no orientation; name one "
        "molecule, or use `center`");
  }

  std::vector<Vec3> whole(std::span<const Vec3> positions, const std::optional<Cell>& cell) const {
    require_positions(positions);
    if (joining_ && cell) return joining_->whole(positions, *cell);
    return {positions.begin(), positions.end()};
  }

  PreparedFrame move(Frame& frame, const Anchors& anchors) const {
    PreparedFrame prepared{settings_for(frame, settings_, periodic_)};
    std::optional<Cell>& cell = prepared.settings.cell;
    RigidMotion& motion = prepared.motion;
    if (!anchors.fit.empty()) motion = superposition(whole(anchors.fit, cell), fit_target_);
    if (centering_) {
      motion.shift = difference({}, motion.turned(centering_->center(anchors.center, cell)));
    }
    if (motion == RigidMotion{}) return prepared;

    for (std::optional<Cell>* turning : {&cell, &frame.cell}) {
      for (int edge = 0; *turning && edge < 3; ++edge) {
        (*turning)->edges[edge] = motion.turned((*turning)->edges[edge]);
      }
    }
    in_chunks(frame.atoms.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
      const RigidMotion own = motion;
      for (Atom& atom : std::span(frame.atoms).subspan(begin, end - begin)) {
        atom.position =
            anchors.fit.empty() ? sum_of(atom.position, own.shift) : own.moved(atom.position);
      }
    });
    return prepared;
  }

  Settings settings_;
  bool periodic_;
  std::optional<Centering> centering_;
  std::optional<Joining> joining_;  // of the atoms that are fitted
  std::vector<Vec3> fit_target_;
  FrameChecks checks_;
};

Preparation::Preparation(Frame& first, const Anchors& anchors, const PreparationOptions& options,
                         std::optional<std::int64_t> number, const WarningHandler& warn)
    : impl_(naming_frame(number,
                         [&] { return std::make_unique<Impl>(first, anchors, options, warn); })) {}
Preparation::~Preparation() = default;
Preparation::Preparation(Preparation&&) noexcept = default;
Preparation& Preparation::operator=(Preparation&&) noexcept = default;

const PreparedFrame& Preparation::first() const {
  return impl_->first;
}

const std::optional<Lattice>& Preparation::lattice() const {
  return impl_->lattice;
}

PreparedFrame Preparation::prepare(Frame& frame, const Anchors& anchors,
                                   std::optional<std::int64_t> number) const {
  return naming_frame(number, [&] { return impl_->prepare(frame, anchors); });
}

}  // namespace cutcp
