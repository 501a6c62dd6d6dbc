#include "cutcp/preparation.hpp"

#include "analysis/joining.hpp"
#include "cutcp/center.hpp"
#include "jobs/setup.hpp"
#include "model/superposition.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {

class Preparation::Impl {
 public:
  Impl(Frame& frame, const Anchors& anchors, const PreparationOptions& options,
       const WarningHandler& warn)
      : settings_(options.settings),
        periodic_(is_periodic(frame, options.settings, options.periodic)) {
    const std::optional<Cell> cell = settings_for(frame, settings_, periodic_).cell;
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
    const PreparedFrame prepared = move(frame, anchors);
    checks_.check(frame.atoms, prepared.settings, frame.cell, {}, {});
    return prepared;
  }

  PreparedFrame first;
  std::optional<Lattice> lattice;

 private:
  static void require_positions(std::span<const Vec3> positions) {
    for (std::size_t n = 0; n < positions.size(); ++n) require_valid({positions[n]}, n);
  }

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
