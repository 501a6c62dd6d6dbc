#include "bench/compare/ranking.hpp"

#include <algorithm>
#include <map>

#include "bench/records/wording.hpp"

namespace cutcp::bench {
namespace {

using Members = std::vector<const Measurement*>;

bool beats(const Measurement& a, const Measurement& b) {
  return a.has_score() && (!b.has_score() || a.kernel_time.seconds < b.kernel_time.seconds);
}

// Each contender's fastest measurement among those whose kernel is `eligible`.
template <class Eligible>
Members fastest(const std::vector<Measurement>& measurements, Eligible eligible) {
  std::map<std::size_t, const Measurement*> of_contender;
  for (const Measurement& measurement : measurements) {
    if (!eligible(measurement.kernel())) continue;
    const Measurement*& holder = of_contender[measurement.contender];
    if (holder == nullptr || beats(measurement, *holder)) holder = &measurement;
  }
  Members members;
  for (const auto& entry : of_contender) members.push_back(entry.second);
  return members;
}

// The same device on the baseline side if that has a score, and otherwise the first that has one.
const Measurement& yardstick(const Members& members, const Contender& contender) {
  const Measurement* found = nullptr;
  for (const Measurement* member : members) {
    if (member->has_score() && (found == nullptr || member->contender == contender.counterpart)) {
      found = member;
    }
  }
  return *found;
}

Ranking ranking_of(const std::string& title, const Members& members,
                   const std::vector<Contender>& contenders) {
  Ranking ranking{title, {}};
  for (const Measurement* member : members) {
    Standing& standing = ranking.standings.emplace_back(Standing{*member, std::nullopt});
    if (!member->has_score()) continue;
    const Measurement& other = yardstick(members, contenders[member->contender]);
    if (&other != member) standing.relation = relate(*member, other);
  }
  return ranking;
}

}  // namespace

Relation relate(const Measurement& measurement, const Measurement& yardstick) {
  return {yardstick.contender, time_ratio(measurement.kernel_time, yardstick.kernel_time),
          time_ratio(measurement.solve_time, yardstick.solve_time)};
}

std::vector<Ranking> rank(const std::vector<Measurement>& measurements,
                          const std::vector<Contender>& contenders) {
  std::vector<Ranking> rankings;
  Members ranked;
  const auto add = [&](const std::string& title, const Members& members) {
    if (!members.empty()) rankings.push_back(ranking_of(title, members, contenders));
    ranked.insert(ranked.end(), members.begin(), members.end());
  };
  const auto add_variant = [&](const std::string& variant) {
    add(variant, fastest(measurements, [&](const KernelRecord& kernel) {
          return variant_name(kernel) == variant;
        }));
  };

  const Members best = fastest(measurements, is_optimized);
  const Members portable = fastest(measurements, [](const KernelRecord& kernel) {
    return is_optimized(kernel) && !kernel.vendor_instructions;
  });
  if (best == portable) {
    add("best and portable", best);
  } else {
    add("best", best);
    add("portable", portable);
  }
  add_variant("classic");
  add_variant("reference");

  // What is left lost to another kernel on its own device. It is shown among its own kind.
  for (const Measurement& measurement : measurements) {
    if (std::find(ranked.begin(), ranked.end(), &measurement) == ranked.end()) {
      add_variant(variant_name(measurement.kernel()));
    }
  }
  return rankings;
}

}  // namespace cutcp::bench
