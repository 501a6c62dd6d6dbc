#include "cutcp/verify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "cutcp/error.hpp"
#include "model/bound.hpp"
#include "model/cell.hpp"
#include "model/tolerance.hpp"
#include "support/host.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// Every point is checked up to this many terms: a few seconds of one core.
constexpr double full_check_terms = 4e8;
constexpr double terms_per_lookup = 50;
// A point of the full range has a term for every atom, so its sample is thinned to about this many
// terms, though not to fewer points than these.
constexpr double sample_terms = 2e9;
constexpr double least_sample = 500;
// The kernels' regions.
constexpr int least_block = 8;
// This near to the exclusion radius, both 0 and the sum are right.
constexpr double tie_width = 1e-4;

// Those of the whole map. Smeared terms and Ewald's sum count by their time.
double terms_of(std::size_t atom_count, const Lattice& lattice, const Settings& settings,
                double neighborhood) {
  const auto atoms = static_cast<double>(atom_count);
  const auto points = static_cast<double>(lattice.points());
  if (settings.is_full_range() && settings.cell) {
    const double neighbors = atoms * std::pow(2 * neighborhood, 3) / volume_of(*settings.cell);
    return points * (600 * std::sqrt(atoms + 30) + neighbors);
  }
  if (settings.is_full_range()) {
    return points * ((settings.smear > 0 ? 5 : 1) * atoms + terms_per_lookup);
  }
  const double sphere =
      4 * std::numbers::pi / 3 * std::pow(settings.cutoff_radius() / lattice.spacing, 3);
  const double pairs = settings.cell ? atoms * sphere * points * std::pow(lattice.spacing, 3) /
                                           volume_of(*settings.cell)
                                     : atoms * std::min(points, sphere);
  return pairs + terms_per_lookup * points;
}

// One point is sampled in each cube of this many points along an edge.
int block_edge(double terms, const Lattice& lattice, const Settings& settings) {
  if (!settings.is_full_range()) return least_block;
  const double block =
      std::min(terms / sample_terms, static_cast<double>(lattice.points()) / least_sample);
  return std::max(least_block, static_cast<int>(std::cbrt(block)));
}

// What the reference says of one point.
struct Expected {
  double value = 0;
  float bound = 0;
  bool is_excluded = false;
  bool may_be_excluded = false;
  bool is_tie = false;
};

struct Findings {
  Verification outcome;
  ErrorSquares squares;

  void note_worst(double share, std::array<int, 3> point, double value, double reference) {
    if (share <= outcome.worst_share_of_bound) return;
    outcome.worst_share_of_bound = share;
    outcome.worst_point = point;
    outcome.worst_value = value;
    outcome.worst_reference = reference;
  }

  void add(const Findings& other) {
    const Verification& theirs = other.outcome;
    outcome.points += theirs.points;
    outcome.points_checked += theirs.points_checked;
    outcome.points_wrong += theirs.points_wrong;
    squares.add(other.squares);
    note_worst(theirs.worst_share_of_bound, theirs.worst_point, theirs.worst_value,
               theirs.worst_reference);
  }
};

}  // namespace

class Verifier::Impl {
 public:
  Impl(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
       Coverage coverage, std::uint64_t seed)
      : bound_(atoms, lattice, settings),
        reference_(atoms, lattice, settings, bound_.neighborhood()),
        lattice_(lattice),
        settings_(settings),
        exclusion_(settings.exclusion_radius()),
        seed_(seed),
        with_faces_(!settings.is_full_range()) {
    const double terms = terms_of(atoms.size(), lattice, settings, bound_.neighborhood());
    block_ = block_edge(terms, lattice, settings);
    every_point_ =
        coverage == Coverage::all || (coverage == Coverage::automatic && terms <= full_check_terms);
  }

  template <class Real>
  void check(PlaneRange planes, std::span<const Real> values) {
    const int nx = lattice_.counts[0];
    const int ny = lattice_.counts[1];
    if (planes.first < 0 || planes.count > lattice_.counts[2] - planes.first ||
        std::ssize(values) != lattice_.plane_points() * planes.count) {
      throw InputError("the slab is no part of the lattice that is being verified");
    }
    const Precision precision =
        sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64;
    if (std::exchange(precision_, precision) != precision) std::ranges::fill(kept_rows_, Row());
    std::vector<Findings> rows(static_cast<std::size_t>(ny) * planes.count);
    parallel_for(std::ssize(rows), [&](std::int64_t row) {
      rows[row] = check_row(static_cast<int>(row % ny), planes.first + static_cast<int>(row / ny),
                            values.subspan(row * nx, nx));
    });
    for (const Findings& row : rows) findings_.add(row);
  }

  void start_again() {
    findings_ = {};
    const auto bytes = static_cast<double>(lattice_.points() * sizeof(Expected));
    if (bytes > host_memory_bytes() / 4) return;
    kept_rows_.resize(static_cast<std::size_t>(lattice_.counts[1]) * lattice_.counts[2]);
  }

  Verification result() const {
    Verification outcome = findings_.outcome;
    outcome.relative_l2_error = findings_.squares.relative_l2_error();
    outcome.rms_error = findings_.squares.rms_error();
    outcome.meets_tolerance = findings_.squares.meets_tolerance(settings_, precision_);
    return outcome;
  }

 private:
  using Row = std::vector<Expected>;

  // The seeded point of the block that holds `point`.
  std::array<int, 3> sample_near(std::array<int, 3> point) const {
    std::uint64_t seed = 0;
    for (const int index : point) seed = seed << 20 | index / block_;
    Random random(seed ^ seed_);
    for (int axis = 0; axis < 3; ++axis) {
      const int first = point[axis] / block_ * block_;
      point[axis] = first + random.below(std::min(block_, lattice_.counts[axis] - first));
    }
    return point;
  }

  Expected expected_of(const PointSum& sum) const {
    const bool at_radius = exclusion_ > 0 && std::abs(sum.nearest - exclusion_) <= tie_width;
    return {sum.value, static_cast<float>(bound_.at(sum, precision_)),
            !at_radius && sum.nearest < exclusion_, at_radius, sum.is_tie};
  }

  template <class Real>
  Findings check_row(int j, int k, std::span<const Real> row) {
    const auto [nx, ny, nz] = lattice_.counts;
    Findings findings{.outcome = {.points = nx}};
    if (every_point_ || (with_faces_ && (j == 0 || j == ny - 1 || k == 0 || k == nz - 1))) {
      Row for_now;
      Row& expected = kept_rows_.empty() ? for_now : kept_rows_[std::int64_t{k} * ny + j];
      if (expected.empty()) {
        expected.reserve(nx);
        for (const PointSum& sum : reference_.sum_row(j, k)) expected.push_back(expected_of(sum));
      }
      for (int i = 0; i < nx; ++i) check_point({i, j, k}, row[i], expected[i], findings);
      return findings;
    }
    std::array<int, 3> sample{};
    for (int i = 0; i < nx; ++i) {
      const std::array point{i, j, k};
      if (i % block_ == 0) sample = sample_near(point);
      if ((with_faces_ && (i == 0 || i == nx - 1)) || point == sample || !std::isfinite(row[i])) {
        check_point(point, row[i], expected_of(reference_.sum_at(i, j, k)), findings);
      }
    }
    return findings;
  }

  static void check_point(std::array<int, 3> point, double value, const Expected& sum,
                          Findings& findings) {
    const bool excluded = sum.is_excluded || (sum.may_be_excluded && value == 0);
    const double expected = excluded ? 0 : sum.value;
    const double error = sum.is_tie && !excluded ? 0 : std::abs(value - expected);
    // An excluded point must be exactly 0.
    const bool hopeless = !std::isfinite(value) || (excluded && value != 0);
    const double share = hopeless ? std::numeric_limits<double>::infinity() : error / sum.bound;

    ++findings.outcome.points_checked;
    if (share > 1) ++findings.outcome.points_wrong;
    findings.note_worst(share, point, value, expected);
    if (sum.is_tie) return;
    findings.squares.add({std::isfinite(value) ? error * error : 0, expected * expected, 1});
  }

  Bound bound_;
  Reference reference_;
  Lattice lattice_;
  Settings settings_;
  Precision precision_ = Precision::float32;  // of the slabs
  double exclusion_;
  std::uint64_t seed_;
  bool with_faces_;
  int block_ = least_block;
  bool every_point_ = false;
  Findings findings_;
  std::vector<Row> kept_rows_;  // none, unless whole maps are checked
};

Verifier::Verifier(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                   Coverage coverage, std::uint64_t seed)
    : impl_(std::make_unique<Impl>(atoms, lattice, settings, coverage, seed)) {}
Verifier::~Verifier() = default;
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;

void Verifier::check(const Slab& slab) {
  std::visit([&](auto values) { impl_->check(slab.planes, values); }, slab.values);
}

Verification Verifier::verify(const Map& map) {
  impl_->start_again();
  check(map.slab());
  return result();
}

Verification Verifier::result() const {
  return impl_->result();
}

Verification verify(std::span<const Atom> atoms, const Map& map, const Settings& settings,
                    Coverage coverage, std::uint64_t seed) {
  Verifier verifier(atoms, map.lattice(), settings, coverage, seed);
  verifier.check(map.slab());
  return verifier.result();
}

}  // namespace cutcp
