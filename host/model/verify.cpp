#include "cutcp/verify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "cutcp/error.hpp"
#include "model/reference.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// Every point is checked up to this many terms: a few seconds of one core.
constexpr double full_check_terms = 4e8;
constexpr double terms_per_lookup = 50;
// One point is sampled in each block of 8³, which are the kernels' regions.
constexpr int block = 8;
// This near to the exclusion radius, both 0 and the sum are right.
constexpr double tie_width = 1e-4;

bool is_little_work(std::size_t atoms, const Lattice& lattice, const Settings& settings) {
  const auto points = static_cast<double>(lattice.points());
  const double sphere = 4 * std::numbers::pi / 3 * std::pow(settings.cutoff / lattice.spacing, 3);
  return static_cast<double>(atoms) * std::min(points, sphere) + terms_per_lookup * points <=
         full_check_terms;
}

// How far float32 may move an atom, where the settings make that matter; else 0.
double position_error(const Lattice& lattice, const Settings& settings) {
  if (settings.exclusion >= 0.5 && lattice.spacing <= 2 && settings.cutoff <= 40) return 0;
  // The bound allows for the real length of a bin. Its least, 4 Å, is the stricter choice.
  return 0x1p-22 * (block * lattice.spacing + 4);
}

struct Findings {
  Verification outcome;
  double error_squares = 0;
  double reference_squares = 0;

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
    error_squares += other.error_squares;
    reference_squares += other.reference_squares;
    note_worst(theirs.worst_share_of_bound, theirs.worst_point, theirs.worst_value,
               theirs.worst_reference);
  }
};

}  // namespace

class Verifier::Impl {
 public:
  Impl(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
       Coverage coverage, std::uint64_t seed)
      : reference_(atoms, lattice, settings),
        lattice_(lattice),
        exclusion_(settings.exclusion_radius()),
        position_error_(position_error(lattice, settings)),
        seed_(seed),
        every_point_(
            coverage == Coverage::all ||
            (coverage == Coverage::automatic && is_little_work(atoms.size(), lattice, settings))) {}

  template <class Real>
  void check(PlaneRange planes, std::span<const Real> values) {
    const int nx = lattice_.counts[0];
    const int ny = lattice_.counts[1];
    if (planes.first < 0 || planes.count > lattice_.counts[2] - planes.first ||
        std::ssize(values) != lattice_.plane_points() * planes.count) {
      throw InputError("the slab is no part of the lattice that is being verified");
    }
    std::vector<Findings> rows(static_cast<std::size_t>(ny) * planes.count);
    parallel_for(std::ssize(rows), [&](std::int64_t row) {
      rows[row] = check_row(static_cast<int>(row % ny), planes.first + static_cast<int>(row / ny),
                            values.subspan(row * nx, nx));
    });
    for (const Findings& row : rows) findings_.add(row);
  }

  Verification result() const {
    Verification outcome = findings_.outcome;
    if (findings_.reference_squares > 0) {
      outcome.relative_l2_error = std::sqrt(findings_.error_squares / findings_.reference_squares);
    }
    return outcome;
  }

 private:
  // The seeded point of the block that holds `point`.
  std::array<int, 3> sample_near(std::array<int, 3> point) const {
    std::uint64_t seed = 0;
    for (const int index : point) seed = seed << 20 | index / block;
    Random random(seed ^ seed_);
    for (int axis = 0; axis < 3; ++axis) {
      const int first = point[axis] / block * block;
      point[axis] = first + random.below(std::min(block, lattice_.counts[axis] - first));
    }
    return point;
  }

  template <class Real>
  Findings check_row(int j, int k, std::span<const Real> row) const {
    const auto [nx, ny, nz] = lattice_.counts;
    const bool whole_row = every_point_ || j == 0 || j == ny - 1 || k == 0 || k == nz - 1;
    Findings findings{.outcome = {.points = nx}};
    std::array<int, 3> sample{};
    for (int i = 0; i < nx; ++i) {
      const std::array point{i, j, k};
      if (i % block == 0) sample = sample_near(point);
      if (whole_row || i == 0 || i == nx - 1 || point == sample || !std::isfinite(row[i])) {
        check_point(point, row[i], findings);
      }
    }
    return findings;
  }

  template <class Real>
  void check_point(std::array<int, 3> point, Real value, Findings& findings) const {
    const PointSum sum = reference_.sum_at(point[0], point[1], point[2]);
    const bool tie = std::abs(sum.nearest - exclusion_) <= tie_width;
    const bool excluded = tie ? value == 0 : sum.nearest < exclusion_;
    const double expected = excluded ? 0 : sum.value;
    const double bound = sizeof(Real) == sizeof(float)
                             ? 5e-6 * sum.magnitude + 1e-6 + position_error_ * sum.steepness
                             : 1e-10 * sum.magnitude + 1e-12;
    const double error = std::abs(value - expected);
    // An excluded point must be exactly 0.
    const bool hopeless = !std::isfinite(value) || (excluded && value != 0);
    const double share = hopeless ? std::numeric_limits<double>::infinity() : error / bound;

    ++findings.outcome.points_checked;
    if (share > 1) ++findings.outcome.points_wrong;
    findings.note_worst(share, point, value, expected);
    if (std::isfinite(value)) findings.error_squares += error * error;
    findings.reference_squares += expected * expected;
  }

  Reference reference_;
  Lattice lattice_;
  double exclusion_;
  double position_error_;
  std::uint64_t seed_;
  bool every_point_;
  Findings findings_;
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
