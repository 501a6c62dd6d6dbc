#include "bench/measure/checking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

constexpr int largest_exponent = 8;
// Less work than this does not pay for waking a thread.
constexpr std::int64_t block_points = 1 << 16;

// Scaling is exact unless a term underflows, and must not take a charge out of range.
bool scales_exactly(const Atom& atom) {
  const double size = std::abs(atom.charge);
  return size == 0 || (size >= 1e-9 && std::ldexp(size, largest_exponent) <= max_charge);
}

// Writes past the caches where it can. A GPU takes up to twice as long to download into memory that
// a core holds, and the check must not slow the next solve.
void fill_with_poison(std::span<std::byte> bytes) {
#ifdef __SSE2__
  for (std::size_t n = 0; n < bytes.size(); n += sizeof(int))
    _mm_stream_si32(reinterpret_cast<int*>(&bytes[n]), ~0);
  _mm_sfence();
#else
  std::ranges::fill(bytes, poison_byte);
#endif
}

void poison(Map& map) {
  const std::span<std::byte> bytes = map.bytes(map.lattice().planes());
  in_chunks(bytes.size(), 4 * block_points, [&](std::size_t first, std::size_t end) {
    fill_with_poison(bytes.subspan(first, end - first));
  });
}

template <class Real>
std::optional<std::int64_t> first_difference(std::span<const Real> values,
                                             std::span<const Real> standard, Real scale) {
  const std::int64_t points = std::ssize(values);
  std::vector<std::int64_t> firsts((points - 1) / block_points + 1, points);
  parallel_for(std::ssize(firsts), [&](std::int64_t block) {
    std::int64_t i = block * block_points;
    const std::int64_t end = std::min(i + block_points, points);
    // A loop without an early exit can be vectorised.
    int differences = 0;
    for (std::int64_t j = i; j < end; ++j) differences += values[j] != scale * standard[j];
    if (differences == 0) return;
    while (values[i] == scale * standard[i]) ++i;
    firsts[block] = i;
  });
  const std::int64_t first = std::ranges::min(firsts);
  return first < points ? std::optional(first) : std::nullopt;
}

// The first point at which `map` is not `scale` times the standard.
std::optional<Difference> difference_of(const Map& map, const Map& standard, double scale) {
  return std::visit(
      [&]<class Real>(std::span<const Real> values) -> std::optional<Difference> {
        const std::optional<std::int64_t> index =
            first_difference(values, standard.values<Real>(), static_cast<Real>(scale));
        if (!index) return std::nullopt;
        return Difference{*index, values[*index] / scale};
      },
      map.slab().values);
}

std::array<int, 3> point_at(const Lattice& lattice, std::int64_t index) {
  const auto [nx, ny, nz] = lattice.counts;
  return {static_cast<int>(index % nx), static_cast<int>(index / nx % ny),
          static_cast<int>(index / nx / ny)};
}

double nan_as_infinity(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::infinity() : value;
}

}  // namespace

Checker::Checker(const Workload& workload, std::uint64_t seed)
    : workload_(workload), standard_(workload.lattice, workload.precision), record_{.seed = seed} {}

void Checker::check(Map& map, double scale) {
  const auto difference =
      standard_solve_ == 0 ? std::nullopt : difference_of(map, standard_, scale);
  // Where two maps differ, the reference says whether the earlier one is to blame.
  if (difference && !verified_ && workload_.settings.potential != Potential::poisson_boltzmann) {
    const int z = point_at(workload_.lattice, difference->index)[2];
    Verifier plane(workload_.atoms, workload_.lattice, workload_.settings, Coverage::all);
    plane.check(standard_.slab({z, 1}));
    if (plane.result().points_wrong > 0) reject_standard(plane.result());
  }
  if (standard_solve_ == 0) {
    adopt(map, scale);
  } else {
    count(difference);
  }
  poison(map);
}

void Checker::count(const std::optional<Difference>& difference) {
  const std::lock_guard lock(mutex_);
  const std::int64_t solve = ++record_.solves_checked;
  if (difference) {
    const auto [i, j, k] = point_at(workload_.lattice, difference->index);
    count_wrong(1, {solve, {i, j, k}, nan_as_infinity(difference->value), standard_.at(i, j, k)});
  } else {
    ++agreeing_;
  }
}

void Checker::adopt(const Map& map, double scale) {
  std::visit(
      [&]<class Real>(std::span<const Real> values) {
        const auto factor = static_cast<Real>(1 / scale);
        std::ranges::transform(values, standard_.values<Real>().begin(),
                               [factor](Real value) { return factor * value; });
      },
      map.slab().values);
  standard_solve_ = ++record_.solves_checked;
  agreeing_ = 1;
}

bool Checker::accept_standard(const Verification& outcome) {
  record_.points_checked = outcome.points_checked;
  record_.points_wrong = outcome.points_wrong;
  record_.worst_share_of_bound = outcome.worst_share_of_bound;
  record_.relative_l2_error = outcome.relative_l2_error;
  // A sum's tolerance is no test here: the mesh is the usual one, even where the potential cancels.
  verified_ =
      outcome.residual ? outcome.passed() : outcome.points_checked > 0 && outcome.points_wrong == 0;
  if (!verified_) reject_standard(outcome);
  return verified_;
}

void Checker::reject_standard(const Verification& outcome) {
  count_wrong(agreeing_, {standard_solve_, outcome.worst_point,
                          nan_as_infinity(outcome.worst_value), outcome.worst_reference});
  standard_solve_ = 0;
}

void Checker::count_wrong(std::int64_t solves, const WrongSolve& first) {
  record_.solves_wrong += solves;
  if (!record_.first_wrong || first.solve < record_.first_wrong->solve) record_.first_wrong = first;
}

void Checker::record(Result& result) const {
  const std::lock_guard lock(mutex_);
  result.verification = record_;
  result.verified = verified_ && record_.solves_wrong == 0;
}

ScaledAtoms::ScaledAtoms(const Atoms& given, std::uint64_t seed)
    : given_(given),
      atoms_(given),
      random_(seed),
      scales_(std::ranges::all_of(given, scales_exactly)) {}

void ScaledAtoms::rescale() {
  if (!scales_) return;
  exponent_ = (exponent_ + 1 + random_.below(largest_exponent)) % (largest_exponent + 1);
  const double factor = scale();
  for (std::size_t i = 0; i < given_.size(); ++i) atoms_[i].charge = factor * given_[i].charge;
}

CheckedSolver::CheckedSolver(Pipeline& pipeline, Checker& checker)
    : pipeline_(pipeline),
      checker_(checker),
      atoms_(checker.workload().atoms, checker.seed()),
      map_(pipeline.make_map(checker.workload().lattice)) {
  poison(map_);
}

Sample CheckedSolver::solve_serially() {
  constexpr double ample_seconds = 0.02;
  const double launches = std::clamp(ample_seconds / pipeline_.times().kernel, 1.0, 16.0);
  return solve({.serial = true, .launches = static_cast<int>(launches)});
}

Sample CheckedSolver::solve(Instruments instruments) {
  // The first solve has the charges as they were given, so that a trace of it shows the true terms.
  if (!first_) atoms_.rescale();
  pipeline_.poison();
  // The first solve makes the device's buffers, so it has to poison them itself.
  instruments.poison = std::exchange(first_, false);
  pipeline_.set_instruments(instruments);
  const Stopwatch stopwatch;
  pipeline_.solve_into(atoms_.atoms(), map_, checker_.workload().settings);
  const Sample sample{stopwatch.seconds(), pipeline_.times(),
                      pipeline_.times(&opencl::Commands::seconds_by_events)};
  checker_.check(map_, atoms_.scale());
  return sample;
}

opencl::CommandLog CheckedSolver::commands() const {
  if (pipeline_.devices().empty()) return {};
  return pipeline_.commands_of(pipeline_.devices().front());
}

}  // namespace cutcp::bench
