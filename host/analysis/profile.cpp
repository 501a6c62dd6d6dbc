// Averaged over a plane, a charge q and its images are sheets that lie one period L apart. With the
// uniform background, in a cell of volume Ω, their potential is
//
//   V = 2π q L² / Ω × (u² - u + 1/6),   u = the distance from the sheet below, over L
//
// That is one parabola for all charges together, with a kink at each sheet. A kink that is shared
// between the two nodes around it leaves the values at all nodes exact. So each atom costs a few
// operations, and two running sums at the end give the profile.
#include "cutcp/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "cutcp/error.hpp"
#include "cutcp/map_file.hpp"
#include "model/periodicity.hpp"
#include "model/valid_atom.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// Their number is fixed, so that the bits do not depend on the cores.
constexpr std::size_t lanes = 8;
// Smearing is a sum over the nodes. Its error is under 3e-6 of what smearing changes at an atom.
constexpr double nodes_per_smear = 128;
constexpr double smears_in_reach = 6;

// The gradient of a position's coordinate along the axis, in periods. Each edge of the cell must
// advance by whole periods, as in a hexagonal cell, where one advances by half as much as another.
Vec3 period_gradient(const Cell& cell, int axis) {
  constexpr int most_periods = 6;
  const Vec3 advance{cell.edges[0][axis], cell.edges[1][axis], cell.edges[2][axis]};
  const double longest =
      std::max({std::abs(advance[0]), std::abs(advance[1]), std::abs(advance[2])});
  const std::array<Vec3, 3> normals = reciprocal_edges(cell);
  for (int periods = 1; periods <= most_periods; ++periods) {
    Vec3 gradient{};
    bool is_whole = true;
    for (int edge = 0; edge < 3; ++edge) {
      const double turns = advance[edge] * periods / longest;
      is_whole = is_whole && std::abs(turns - std::round(turns)) < 1e-3;
      for (int n = 0; n < 3; ++n) gradient[n] += std::round(turns) * normals[edge][n];
    }
    if (is_whole) return gradient;
  }
  throw InputError(fmt::format(
      "the cell is so slanted that each plane across {} holds all of it, and the profile is flat; "
      "use an `axis` that is normal to two edges of the cell",
      "xyz"[axis]));
}

}  // namespace

void Profile::merge(const Profile& other) {
  if (other.axis != axis || other.positions != positions) {
    throw InputError("profiles merge only if they have the same planes");
  }
  if (other.frames == 0) return;
  frames += other.frames;
  const double share = static_cast<double>(other.frames) / static_cast<double>(frames);
  for (std::size_t n = 0; n < potential.size(); ++n) {
    potential[n] += share * (other.potential[n] - potential[n]);
  }
}

void Profile::apply_field(double volts_per_angstrom) {
  require_range("`applied_field`", volts_per_angstrom, -1e3, 1e3);
  const double field = volts_per_angstrom / Units{Unit::volt}.factor();
  for (std::size_t n = 0; n < potential.size(); ++n) potential[n] -= field * positions[n];
}

ProfileBuilder::ProfileBuilder(const Lattice& lattice, const Settings& settings, int axis)
    : planes_{axis},
      smear_(settings.smear),
      dielectric_(settings.dielectric_constant()),
      node_spacing_(lattice.spacing) {
  lattice.validate();
  settings.validate();
  require_range("`axis`", axis, 0, 2);
  if (settings.potential != Potential::coulomb) {
    throw InputError(fmt::format("a profile is of `potential` coulomb, not of {}",
                                 to_string(settings.potential)));
  }
  for (int plane = 0; plane < lattice.counts[axis]; ++plane) {
    planes_.positions.push_back(lattice.position(plane, plane, plane)[axis]);
  }
  if (smear_ > 0) {
    nodes_per_plane_ = std::llround(std::ceil(lattice.spacing * nodes_per_smear / smear_));
    node_spacing_ /= static_cast<double>(nodes_per_plane_);
    margin_ = std::llround(smears_in_reach * smear_ / node_spacing_);
  }
  const std::int64_t nodes = (lattice.counts[axis] - 1) * nodes_per_plane_ + 2 * margin_ + 1;
  require_host_memory(sizeof(double) * (lanes + 1) * static_cast<double>(nodes), "the profile");
  lanes_.assign(lanes, {{}, std::vector<double>(nodes)});
}

void ProfileBuilder::add(std::span<const Atom> atoms, const Cell& cell) {
  const Vec3 gradient = period_gradient(cell, planes_.axis);
  const double period = 1 / length(gradient);
  require_range("the period of the `cell` along the `axis`", period, 0.5, max_coordinate);
  const double start =
      (planes_.positions[0] - static_cast<double>(margin_) * node_spacing_) / period;
  const double slope = 2 * std::numbers::pi * period / volume_of(cell);
  const auto add_to_lane = [&, gradient, start, slope](std::size_t n) {
    std::vector<double>& kinks = lanes_[n].kinks;
    const auto last_node = static_cast<double>(kinks.size() - 1);
    const double nodes_per_period = period / node_spacing_;
    double net = 0, first_moment = 0, second_moment = 0;
    const std::size_t end = (n + 1) * atoms.size() / lanes;
    for (std::size_t atom = n * atoms.size() / lanes; atom < end; ++atom) {
      require_valid(atoms[atom], atom);
      const double charge = atoms[atom].charge;
      const double turns = dot(gradient, atoms[atom].position) - start;
      const double above = turns - static_cast<double>(floor_of(turns));
      net += charge;
      first_moment += charge * above;
      second_moment += charge * above * above;
      const double kink = -2 * slope * charge;
      // NOLINTNEXTLINE(bugprone-float-loop-counter): a kink at the last node changes nothing.
      for (double place = above * nodes_per_period; place < last_node; place += nodes_per_period) {
        const auto node = static_cast<std::int64_t>(place);
        const double share = kink * (place - static_cast<double>(node));
        kinks[node] += kink - share;
        kinks[node + 1] += share;
      }
    }
    auto& [value, first_derivative, second_derivative] = lanes_[n].parabola;
    value += slope * period * (second_moment - first_moment + net / 6);
    first_derivative += slope * (net - 2 * first_moment);
    second_derivative += 2 * slope * net / period;
  };
  parallel_for(lanes, add_to_lane);
  ++planes_.frames;
}

// The sum over all frames.
std::vector<double> ProfileBuilder::at_nodes() const {
  std::vector<double> values(lanes_.front().kinks.size());
  for (const auto& [parabola, kinks] : lanes_) {
    double slope = parabola[1];
    double value = parabola[0];
    for (std::size_t node = 0; node < values.size(); ++node) {
      const double along = static_cast<double>(node) * node_spacing_;
      values[node] += value + parabola[2] * along * along / 2;
      slope += kinks[node];
      value += slope * node_spacing_;
    }
  }
  return values;
}

Profile ProfileBuilder::result() const {
  std::vector<double> weights;
  for (std::int64_t step = -margin_; step <= margin_; ++step) {
    const double smears = step == 0 ? 0 : static_cast<double>(step) * node_spacing_ / smear_;
    weights.push_back(std::exp(-smears * smears / 2));
  }
  const double divisor = std::reduce(weights.begin(), weights.end()) * dielectric_ *
                         static_cast<double>(std::max<std::int64_t>(planes_.frames, 1));
  const std::vector<double> values = at_nodes();
  Profile profile = planes_;
  for (std::int64_t plane = 0; plane < std::ssize(profile.positions); ++plane) {
    const auto around = values.begin() + plane * nodes_per_plane_;
    profile.potential.push_back(std::inner_product(weights.begin(), weights.end(), around, 0.0) /
                                divisor);
  }
  return profile;
}

void ProfileBuilder::reset() {
  planes_.frames = 0;
  for (Lane& lane : lanes_) lane = {{}, std::vector<double>(lane.kinks.size())};
}

}  // namespace cutcp
