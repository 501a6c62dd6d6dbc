// Result files set side by side, and the ways to show them. docs/comparing.md has the method.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cutcp/bench/result.hpp"
#include "cutcp/callbacks.hpp"

namespace cutcp::bench {

/// One of the things that are compared. Several reports are repeated runs of it.
struct Side {
  std::string name;
  std::vector<Report> runs;
};

/// The files that a side's name stands for: one file, a folder of them, or a list with commas.
CUTCP_API std::vector<std::filesystem::path> result_files(const std::string& side);

struct CompareJob {
  std::vector<Side> sides;            ///< the first is the baseline
  std::optional<double> fail_slower;  ///< percent; if given, the later sides are tested
};

/// One device of one side. Text and page number these as [1], [2] and so on.
struct ComparedDevice {
  std::size_t side = 0;
  std::string name;  ///< with whatever tells it from others of that name
  DeviceRecord record;
  std::optional<std::size_t> baseline;  ///< the same device on the baseline side
};

/// A time, and how well the runs pin it down.
struct Estimate {
  double seconds = 0;             ///< the geometric mean of the runs' medians
  double log_variance = 0;        ///< of log(seconds)
  double degrees_of_freedom = 0;  ///< of that variance; infinite where it is assumed
};

/// One time over another, with its 95% confidence interval. Over 1 is slower.
struct Ratio {
  double value = 1, low = 1, high = 1;

  bool slower() const { return low > 1; }
  bool faster() const { return high < 1; }
};

/// What one device did on one workload with one kernel. Without a score, the figures are empty.
struct Measurement {
  std::size_t device = 0;
  std::string kernel;        ///< such as "classic" or "tiled, vendor"
  std::vector<Result> runs;  ///< one for each report that has it
  std::string fault;         ///< why it has no score: one bad run is enough
  Estimate kernel_time, solve_time;
  double pairs_per_second = 0;
  std::optional<double> share_of_limit;

  bool has_score() const { return fault.empty(); }
};

/// A measurement's times over those of another. Both are indices into their section's.
struct Row {
  std::size_t measurement = 0;
  std::optional<std::size_t> against;  ///< absent if there are no ratios
  Ratio kernel_time, solve_time;
};

struct KernelClass {
  std::string title;  ///< such as "best", "portable", "best and portable" or "classic"
  std::vector<Row> rows;
};

/// One workload under one set of settings. Nothing is ranked across sections.
struct Section {
  WorkloadRecord workload;
  SettingsRecord settings;
  std::string why_apart;  ///< how it differs from the most similar section before it
  std::vector<Measurement> measurements;
  std::vector<KernelClass> classes;
};

/// What `fail_slower` found, a line each.
struct Gate {
  std::vector<std::string> regressions;
  std::vector<std::string> failures;  ///< results that are wrong, failed or missing
  int compared = 0;                   ///< pairs of scored results that were tested
};

struct Comparison {
  std::vector<Side> sides;
  std::vector<ComparedDevice> devices;
  std::vector<Section> sections;
  std::vector<std::string> notes;  ///< what a reader must know before trusting a ratio
  Gate gate;
};

CUTCP_API Comparison compare(const CompareJob& job, const Callbacks& callbacks = {});

CUTCP_API std::string to_text(const Comparison& comparison);
/// One page that needs no other file, no script and no network.
CUTCP_API std::string to_html(const Comparison& comparison);

/// What `cutcp bench` prints: the scores, what is measured apart from them, and slow devices.
CUTCP_API std::string result_table(const Report& report);

}  // namespace cutcp::bench
