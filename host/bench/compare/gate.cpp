// The verdict on each result of the later sides. It pairs kernels, not classes: a class holds only
// a device's fastest kernel, and would hide a regression in the others.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "bench/records/wording.hpp"

namespace cutcp::bench {
namespace {

constexpr double false_alarm_rate = 0.05;

// One time of one result, on both sides.
struct Test {
  std::size_t verdict;
  Part part;
  Estimate after, before;
  double threshold;  // as a ratio
};

// The more times are tested, the more look slower by chance. Benjamini and Hochberg's rule gives
// the greatest chance that still counts as a finding: on equal sides, one gate in twenty has any.
double greatest_chance(const std::vector<Test>& tests) {
  std::vector<double> chances;
  chances.reserve(tests.size());
  for (const Test& test : tests) chances.push_back(chance_of_slowdown(test.after, test.before));
  std::ranges::sort(chances);
  const auto allowed = [&](std::size_t findings) {
    return false_alarm_rate * static_cast<double>(findings) / static_cast<double>(tests.size());
  };
  std::size_t findings = chances.size();
  while (findings > 1 && chances[findings - 1] > allowed(findings)) --findings;
  return findings == 0 ? 0 : allowed(findings);
}

Check check(const Test& test, double chance) {
  const Ratio ratio = time_ratio(test.after, test.before);
  if (ratio.high <= test.threshold) return {test.part, ratio, Outcome::passed};
  const bool real = ratio.slower() && ratio.value > test.threshold &&
                    chance_of_slowdown(test.after, test.before) <= chance;
  return {test.part, ratio, real ? Outcome::regressed : Outcome::inconclusive};
}

// If the new runs have the same mean and scatter as the old.
int runs_to_settle(Test test, double chance) {
  int more = 0;
  for (; more <= most_more_runs && check(test, chance).outcome == Outcome::inconclusive; ++more) {
    ++test.after.runs;
    ++test.before.runs;
  }
  return more;
}

class Gate {
 public:
  explicit Gate(const Comparison& comparison)
      : comparison_(comparison), results_(comparison.devices.size()) {
    for (std::size_t i = 0; i < comparison.sections.size(); ++i) {
      for (const Measurement& measurement : comparison.sections[i].measurements) {
        results_[measurement.device][{i, measurement.kernel}] = &measurement;
        for (const Result& run : measurement.runs) {
          for (const std::string& kernel : run.skipped) {
            skipped_.insert({measurement.device, {i, kernel}});
          }
        }
      }
    }
  }

  std::vector<Verdict> run() {
    const std::vector<ComparedDevice>& devices = comparison_.devices;
    std::vector<std::vector<std::size_t>> by_side(comparison_.sides.size());
    for (std::size_t i = 0; i < devices.size(); ++i) by_side[devices[i].side].push_back(i);
    for (side_ = 1; side_ < by_side.size(); ++side_) {
      if (by_side[side_].empty()) {
        verdicts_.push_back({.side = side_, .outcome = Outcome::regressed, .reason = "no results"});
      }
      std::set<std::optional<std::size_t>> paired;
      for (const std::size_t device : by_side[side_]) {
        paired.insert(devices[device].baseline);
        add_device(device);
      }
      for (const std::size_t device : by_side[0]) {
        if (paired.contains(device)) continue;
        for (const auto& result : results_[device]) {
          add(device, result.first, Outcome::not_tested, "this side lacks the device");
        }
      }
    }
    decide();
    return std::move(verdicts_);
  }

 private:
  using Key = std::pair<std::size_t, std::string>;  // a section and a kernel
  using Results = std::map<Key, const Measurement*>;

  Verdict& add(std::size_t device, const Key& key, Outcome outcome, const std::string& reason) {
    return verdicts_.emplace_back(Verdict{side_, comparison_.sections[key.first].title,
                                          comparison_.devices[device].name, key.second, outcome,
                                          reason});
  }

  // A runtime that has no vendor instructions is paired by the best that it can do.
  Results::const_iterator counterpart(const Results& later, std::size_t section,
                                      const Measurement& before) const {
    const auto same = later.find({section, before.kernel});
    if (same != later.end() || !comparison_.options.same_device) return same;
    KernelRecord kernel = before.runs.front().kernel;
    kernel.vendor_instructions = !kernel.vendor_instructions;
    const auto other = later.find({section, variant_name(kernel)});
    const bool by_request =
        kernel.portable || (other != later.end() && other->second->runs.front().kernel.portable);
    return by_request ? later.end() : other;
  }

  void add_device(std::size_t device) {
    const std::optional<std::size_t> baseline = comparison_.devices[device].baseline;
    const Results none;
    const Results& later = results_[device];
    std::set<Key> paired;
    for (const auto& [key, before] : baseline ? results_[*baseline] : none) {
      if (const auto after = counterpart(later, key.first, *before); after != later.end()) {
        paired.insert(after->first);
        add_pair(after->first, *after->second, *before);
      } else if (skipped_.contains({device, key})) {
        add(device, key, Outcome::not_tested, "skipped for time");
      } else {
        add(device, key, Outcome::regressed, "missing, or run with other settings");
      }
    }
    for (const auto& [key, after] : later) {
      if (paired.contains(key)) continue;
      if (!after->has_score()) {
        add(device, key, Outcome::regressed, after->fault);
      } else if (!baseline) {
        add(device, key, Outcome::not_tested, "the baseline lacks the device");
      } else {
        const bool skipped = skipped_.contains({*baseline, key});
        add(device, key, Outcome::not_tested,
            skipped ? "the baseline skipped it for time" : "the baseline lacks it");
      }
    }
  }

  void add_pair(const Key& key, const Measurement& after, const Measurement& before) {
    Verdict& verdict = add(after.device, key, Outcome::passed, "");
    if (after.kernel != before.kernel) verdict.kernel += " against " + before.kernel;
    if (!after.has_score() || !before.has_score()) {
      verdict.outcome = after.has_score() ? Outcome::not_tested : Outcome::regressed;
      verdict.reason =
          after.has_score() ? "the baseline has no score, " + before.fault : after.fault;
      return;
    }
    const CompareOptions& options = comparison_.options;
    // The reference kernel is not compiled, which matters only if nothing else is asked.
    const bool compiles = after.kernel != "reference" || !options.fail_slower;
    for (const auto& [part, percent] :
         {std::pair(Part::kernel, options.fail_slower), std::pair(Part::solve, options.fail_slower),
          std::pair(Part::compile, compiles ? options.fail_slower_compile : std::nullopt)}) {
      if (!percent) continue;
      if (after.times.contains(part) && before.times.contains(part)) {
        tests_.push_back({verdicts_.size() - 1, part, after.times.at(part), before.times.at(part),
                          1 + *percent / 100});
      } else {
        verdict.outcome = Outcome::not_tested;
        verdict.reason = fmt::format("no {} time was recorded", name_of(part));
      }
    }
  }

  void decide() {
    const double chance = greatest_chance(tests_);
    for (const Test& test : tests_) {
      Verdict& verdict = verdicts_[test.verdict];
      const Check& checked = verdict.checks.emplace_back(check(test, chance));
      verdict.outcome = std::max(verdict.outcome, checked.outcome);
      verdict.more_runs = std::max(verdict.more_runs.value_or(0), runs_to_settle(test, chance));
      const bool only_by_chance = checked.outcome == Outcome::inconclusive &&
                                  checked.ratio.slower() && checked.ratio.value > test.threshold;
      if (only_by_chance && verdict.reason.empty()) {
        verdict.reason = fmt::format("chance could explain that among {} times", tests_.size());
      }
    }
    for (Verdict& verdict : verdicts_) {
      if (verdict.outcome != Outcome::inconclusive || verdict.more_runs > most_more_runs) {
        verdict.more_runs.reset();
      }
    }
  }

  const Comparison& comparison_;
  std::vector<Results> results_;  // by device
  std::set<std::pair<std::size_t, Key>> skipped_;
  std::size_t side_ = 0;
  std::vector<Verdict> verdicts_;
  std::vector<Test> tests_;
};

}  // namespace

std::vector<Verdict> run_gate(const Comparison& comparison) {
  return Gate(comparison).run();
}

bool fails(const Verdict& verdict, const CompareOptions& options) {
  return options.strict ? verdict.outcome != Outcome::passed
                        : verdict.outcome == Outcome::regressed;
}

}  // namespace cutcp::bench
