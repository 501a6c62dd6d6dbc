#include "solver/close_points.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "support/parallel.hpp"

namespace cutcp {
namespace {

// Mirrors PointValue in kernels/interpolate.cl.
template <class Real>
struct PointValue {
  Real value;
  cl_uint plane, index_in_plane;
};

}  // namespace

double ClosePoints::distance(const Lattice& lattice, double tolerance, Precision precision) {
  // A position is rounded within its cell of 4 Å, and again within its region of 8 spacings.
  const double rounding = (precision == Precision::float32 ? 0x1p-24 : 0x1p-53) *
                          (4 + double{REGION_EDGE} * lattice.spacing);
  return std::clamp(rounding / tolerance, 2 * on_atom_distance, lattice.spacing / 2);
}

void ClosePoints::sum(const Bins& bins, const CellGrid& grid, const DirectTerm& term,
                      Precision precision) {
  std::vector<ClosePair> pairs = bins.close_pairs();
  std::ranges::sort(pairs, {}, [](const ClosePair& pair) {
    return std::tuple(pair.point[2], pair.point[1], pair.point[0], pair.distance, pair.charge);
  });
  std::vector<std::size_t> first_pairs;
  planes_.clear();
  for (std::size_t n = 0; n < pairs.size(); ++n) {
    if (n > 0 && pairs[n].point == pairs[n - 1].point) continue;
    first_pairs.push_back(n);
    planes_.push_back(pairs[n].point[2]);
  }

  const auto near_part_at = [&](std::size_t first_pair) {
    const std::array<int, 3> point = pairs[first_pair].point;
    double sum = 0;
    bins.for_each_near(grid, point, [&](double distance, double charge) {
      if (distance < grid.cutoff()) sum += charge * term.at(distance).potential;
    });
    for (std::size_t n = first_pair; n < pairs.size() && pairs[n].point == point; ++n) {
      sum += pairs[n].charge *
             (term.at(pairs[n].distance).potential - term.at(pairs[n].rounded_distance).potential);
    }
    return sum;
  };
  with_real(precision, [&]<class Real>(Real) {
    bytes_per_point_ = sizeof(PointValue<Real>);
    values_.resize(first_pairs.size() * bytes_per_point_);
    parallel_for(std::ssize(first_pairs), [&](std::size_t n) {
      const auto [i, j, k] = pairs[first_pairs[n]].point;
      const PointValue<Real> point{static_cast<Real>(near_part_at(first_pairs[n])), cl_uint(k),
                                   cl_uint(j * grid.lattice().counts[0] + i)};
      std::memcpy(&values_[n * sizeof point], &point, sizeof point);
    });
  });
}

std::span<const std::byte> ClosePoints::in(PlaneRange planes) const {
  const auto offset_of = [&](int plane) {
    return (std::ranges::lower_bound(planes_, plane) - planes_.begin()) * bytes_per_point_;
  };
  return std::span(values_).first(offset_of(planes.end())).subspan(offset_of(planes.first));
}

}  // namespace cutcp
