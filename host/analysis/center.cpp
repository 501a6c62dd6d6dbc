// A group that touches its own images, as a membrane does, can be joined only along some edges. Its
// fractional coordinates along an edge lie on a circle, which is cut where it has no atoms:
//
//   |###       ####|      as wrapped into the cell
//         ^ cut
//         |    #######    |   joined
#include "cutcp/center.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "analysis/joining.hpp"
#include "cutcp/error.hpp"
#include "model/periodicity.hpp"
#include "model/superposition.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

// In Å. The atoms of a liquid or a membrane leave narrower gaps by chance.
constexpr double narrowest_gap = 5;
// A gap competes with the widest if it has this share of its width. Later frames ask for less, so
// that the first frame's choice survives as the cell breathes.
constexpr double first_frame_share = 0.5;
constexpr double later_frame_share = 0.25;

double turns_above(double fraction, double cut) {
  return static_cast<double>(floor_of(fraction - cut));
}

// The group's fractional coordinates along one edge.
class Circle {
 public:
  Circle(std::span<const Vec3> positions, const Cell& cell, int edge)
      : positions_(positions), normal_(reciprocal_edges(cell)[edge]) {
    for (std::size_t n = 0; n < positions.size(); ++n) {
      const double wrapped = at(n) - turns_above(at(n), 0);
      Arc& arc = arcs_[std::min(static_cast<std::size_t>(wrapped * arc_count), arc_count - 1)];
      arc = {std::min(arc.low, wrapped), std::max(arc.high, wrapped), arc.atoms + 1};
    }
  }

  double at(std::size_t n) const { return dot(normal_, positions_[n]); }

  // The middles of the widest gap and of those that compete with it, from the widest down.
  std::vector<double> cuts(double share) const {
    std::vector<std::pair<double, double>> gaps;  // width and middle
    double end = std::ranges::max(arcs_, {}, &Arc::high).high - 1;
    for (const Arc& arc : arcs_) {
      if (arc.atoms == 0) continue;
      gaps.emplace_back(arc.low - end, (arc.low + end) / 2);
      end = arc.high;
    }
    std::ranges::sort(gaps, std::greater());
    const double least = std::min(narrowest_gap * length(normal_), 0.25);
    std::vector<double> middles;
    for (const auto& [width, middle] : gaps) {
      if (width >= least && width > share * gaps.front().first) middles.push_back(middle);
    }
    return middles;
  }

  // The mean of the atoms as points on the unit circle. It is near 0 if they are spread evenly.
  std::complex<double> circular_mean() const {
    std::complex<double> sum;
    for (const Arc& arc : arcs_) {
      if (arc.atoms > 0) sum += std::polar(arc.atoms, std::numbers::pi * (arc.low + arc.high));
    }
    return sum / static_cast<double>(positions_.size());
  }

  // For a group without a gap, the side on which it has the fewest atoms.
  double thinnest_side() const { return std::arg(-circular_mean()) / (2 * std::numbers::pi); }

  // Whether the cut leaves all atoms where they are, relative to each other.
  bool is_whole_at(double cut) const {
    for (std::size_t n = 1; n < positions_.size(); ++n) {
      if (turns_above(at(n), cut) != turns_above(at(0), cut)) return false;
    }
    return true;
  }

  // The variance of the atoms' displacements from `before`, once they are joined at the cut.
  double distortion(double cut, std::span<const double> before) const {
    double sum = 0;
    double squares = 0;
    for (std::size_t n = 0; n < before.size(); ++n) {
      const double displacement = at(n) - turns_above(at(n), cut) - before[n];
      sum += displacement;
      squares += displacement * displacement;
    }
    return squares - sum * sum / static_cast<double>(before.size());
  }

  // How far joining the atoms at the cut moves their mean, to the nearest image.
  double shift(double cut) const {
    std::int64_t turns = 0;
    for (std::size_t n = 0; n < positions_.size(); ++n) turns += floor_of(at(n) - cut);
    const double mean = static_cast<double>(turns) / static_cast<double>(positions_.size());
    return std::round(mean) - mean;
  }

 private:
  static constexpr std::size_t arc_count = 256;
  struct Arc {
    double low = 1;
    double high = 0;
    double atoms = 0;
  };

  std::span<const Vec3> positions_;
  Vec3 normal_;
  std::array<Arc, arc_count> arcs_;
};

// Nothing if there is no gap. `first` is empty in the first frame, or if that had other atoms.
std::optional<double> cut_at_gap(const Circle& circle, std::span<const double> first) {
  const std::vector<double> cuts =
      circle.cuts(first.empty() ? first_frame_share : later_frame_share);
  if (cuts.empty()) return std::nullopt;
  if (!first.empty()) {
    return *std::ranges::min_element(cuts, {},
                                     [&](double cut) { return circle.distortion(cut, first); });
  }
  const auto whole =
      std::ranges::find_if(cuts, [&](double cut) { return circle.is_whole_at(cut); });
  return whole != cuts.end() ? *whole : cuts.front();
}

Vec3 mean_position(std::span<const Vec3> positions) {
  if (positions.empty()) throw InputError("`center` names no atoms");
  for (std::size_t n = 0; n < positions.size(); ++n) require_valid({positions[n]}, n);
  return mean_of(positions);
}

}  // namespace

Centering::Centering(std::span<const Vec3> first, const std::optional<Cell>& cell) {
  mean_position(first);  // for its checks
  if (!cell) return;
  if (std::optional<Joining> joining = Joining::of(first, *cell)) {
    joining_ = std::make_shared<Joining>(std::move(*joining));
    return;
  }
  // A slab that fills four fifths of the cell has a circular mean of this size.
  constexpr double uneven = 0.23;
  for (int edge = 0; edge < 3; ++edge) {
    const Circle circle(first, *cell, edge);
    const std::optional<double> gap = cut_at_gap(circle, {});
    if (!gap && std::abs(circle.circular_mean()) < uneven) continue;
    const double cut = gap.value_or(circle.thinnest_side());
    for (std::size_t n = 0; n < first.size(); ++n) {
      joined_[edge].push_back(circle.at(n) - turns_above(circle.at(n), cut));
    }
  }
}

Vec3 Centering::center(std::span<const Vec3> positions, const std::optional<Cell>& cell) const {
  const Vec3 mean = mean_position(positions);
  if (!cell) return mean;
  if (joining_) return mean_of(joining_->whole(positions, *cell));
  Vec3 shifts{};
  for (int edge = 0; edge < 3; ++edge) {
    const std::span<const double> first = joined_[edge];
    if (first.empty()) continue;
    const Circle circle(positions, *cell, edge);
    const bool same_atoms = first.size() == positions.size();
    const std::optional<double> gap =
        cut_at_gap(circle, first.first(same_atoms ? first.size() : 0));
    shifts[edge] = circle.shift(gap ? *gap : circle.thinnest_side());
  }
  return Periodicity(*cell).moved(mean, shifts);
}

}  // namespace cutcp
