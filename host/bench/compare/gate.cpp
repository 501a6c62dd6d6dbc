// The verdict on each result of the later sides. It pairs kernels, not classes: a class holds only
// a device's fastest kernel, and would hide a regression in the others.
#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

constexpr double false_alarm_rate = 0.05;

// One time of one result, on both sides.
struct Test {
  std::size_t verdict;
  Part part;
  Estimate after, before;
  double threshold;  // as a ratio

  double chance() const { return chance_of_slowdown(after, before); }
};

// The more times are tested, the more look slower by chance. Benjamini and Hochberg's rule gives
// the greatest chance that still counts as a finding: on equal sides, one gate in twenty has any.
double greatest_chance(const std::vector<Test>& tests) {
  auto chances = collect(tests, &Test::chance);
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
  const bool real = ratio.slower() && ratio.value > test.threshold && test.chance() <= chance;
  return {test.part, ratio, real ? Outcome::regressed : Outcome::inconclusive};
}

// If the new runs have the same mean and scatter as the old.
int runs_to_settle(Test test, double chance) {
  int more = 0;
  while (more <= most_more_runs && check(test, chance).outcome == Outcome::inconclusive) {
    const int step = 1 + more / 10;
    for (int* runs : {&more, &test.after.runs, &test.before.runs}) *runs += step;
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
            skipped_[{measurement.device, {i, kernel}}].push_back(run.classic_estimate_seconds);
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
        add_skipped(device, key, *before);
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

  // An estimate comes from a small part of the lattice, which may not fill a GPU. So it must be far
  // over both the baseline's time and the baseline's own estimate.
  void add_skipped(std::size_t device, const Key& key, const Measurement& before) {
    constexpr double margin = 1.5;
    Verdict& verdict = add(device, key, Outcome::not_tested, "skipped for time");
    const std::optional<double> percent = comparison_.options.fail_slower;
    if (!percent || !before.has_score()) return;
    const double estimate = median(skipped_.at({device, key}));
    double usual = before.seconds(Part::kernel);
    for (const Result& run : before.runs) usual = std::max(usual, run.classic_estimate_seconds);
    if (estimate <= margin * (1 + *percent / 100) * usual) return;
    verdict.outcome = Outcome::regressed;
    verdict.reason +=
        fmt::format(", at an estimated kernel time of {} against {}", format_seconds(estimate),
                    format_seconds(before.seconds(Part::kernel)));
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
    const auto test = [&](Part part, std::optional<double> percent) {
      if (!percent || !after.times.contains(part) || !before.times.contains(part)) return;
      tests_.push_back({verdicts_.size() - 1, part, after.times.at(part), before.times.at(part),
                        1 + *percent / 100});
    };
    for (const Part part : {Part::kernel, Part::solve, Part::sustained})
      test(part, options.fail_slower);
    // The reference kernel is not compiled, which matters only if nothing else is asked.
    if (!options.fail_slower_compile || (after.kernel == "reference" && options.fail_slower))
      return;
    if (!after.times.contains(Part::compile) || !before.times.contains(Part::compile)) {
      verdict.outcome = Outcome::not_tested;
      verdict.reason = "no compile time was recorded";
    } else if (compiled_cold(after) && compiled_cold(before)) {
      test(Part::compile, options.fail_slower_compile);
    } else {
      verdict.outcome = Outcome::inconclusive;
      verdict.reason = "a build may have been cached; run bench with --cold-compile on both sides";
    }
  }

  void decide() {
    const double chance = greatest_chance(tests_);
    for (const Test& test : tests_) {
      Verdict& verdict = verdicts_[test.verdict];
      const Check& checked = verdict.checks.emplace_back(check(test, chance));
      verdict.outcome = std::max(verdict.outcome, checked.outcome);
      if (checked.outcome != Outcome::inconclusive) continue;
      verdict.more_runs = std::max(verdict.more_runs.value_or(0), runs_to_settle(test, chance));
      if (checked.ratio.slower() && checked.ratio.value > test.threshold &&
          verdict.reason.empty()) {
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
  std::vector<Results> results_;                                        // by device
  std::map<std::pair<std::size_t, Key>, std::vector<double>> skipped_;  // each run's estimate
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
