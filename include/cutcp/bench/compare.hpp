// Result files set side by side, and the views of that. docs/comparing.md has the method.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cutcp/bench/result.hpp"
#include "cutcp/callbacks.hpp"

namespace cutcp::bench {

/// One of the things that are compared. Several reports are repeated runs of it.
struct Side {
  std::string name;
  std::vector<Report> runs;
  std::vector<std::string> run_names;  ///< such as their files' names; may be left empty
  /// Whether the names are paths. A comparison keeps only the folders that tell those apart.
  bool is_from_files = false;
};

/// Reads one result file, a folder of them, or a list with commas.
CUTCP_API Side read_side(const std::string& name);

struct CompareOptions {
  std::optional<double> fail_slower;          ///< the gate's percent for the times of solving
  std::optional<double> fail_slower_compile;  ///< and for cold compile times
  bool strict = true;                         ///< inconclusive and untested results fail the gate
  bool same_device = false;                   ///< pair the sides' devices whatever their names
  bool nodes = false;             ///< a run with no host's name or ranks is a node of its own
  bool fail_slow_device = false;  ///< a slow, missing or unjudged device fails; implies `nodes`
  bool history = false;           ///< each run becomes a side, in order of date
  std::string workload;           ///< the leaderboard's; if empty, the default one if a file has it

  bool has_gate() const { return fail_slower || fail_slower_compile; }
};

struct CompareJob {
  std::vector<Side> sides;  ///< the first is the baseline
  CompareOptions options;
};

/// One device of one side. The views number these as [1], [2] and so on.
struct ComparedDevice {
  std::size_t side = 0;
  std::string name;  ///< with its host, and whatever tells it from others of that name
  std::string host;  ///< empty unless all its runs name the same one
  DeviceRecord record;
  std::size_t model = 0;                ///< equal for devices of one model
  std::size_t identity = 0;             ///< equal for the same device on each side
  std::optional<std::size_t> baseline;  ///< the same device on the baseline side
  std::string model_name;               ///< with whatever tells it from other models of that name
  std::string label;                    ///< of its first run
};

/// The times that are compared. A transfer is an upload and a download. The sustained time is that
/// of one solve at the end of a sustained load, or its mean over the whole load if that is longer.
enum class Part { kernel, solve, transfer, compile, sustained };

/// A time, and what is known of how it varies between runs.
struct Estimate {
  double seconds = 0;  ///< the geometric mean of the runs' medians
  int runs = 1;
  double seen_deviation = 0;     ///< of the medians' logarithms; with one run, the assumed one
  double assumed_deviation = 0;  ///< judged from the samples within the runs
  double least_deviation = 0;    ///< the least that is assumed, by the number of those samples
  /// The logarithms of each run's lower quartile, median and upper quartile.
  std::array<std::vector<double>, 3> quartiles;
};

/// One time over another, with its 95% confidence interval. Over 1 is slower.
struct Ratio {
  double value = 1, low = 1, high = 1;

  bool slower() const { return low > 1; }
  bool faster() const { return high < 1; }
};

/// What devices are ranked by. The higher rate is the better.
struct Score {
  enum class Unit { pairs, solves };
  double per_second = 0;
  Unit unit = Unit::pairs;
};

/// What one device did on one workload with one kernel. Without a score, the figures are empty.
struct Measurement {
  std::size_t device = 0;
  std::string kernel;              ///< such as "classic" or "tiled, vendor"
  std::vector<Result> runs;        ///< one for each report that has it
  std::string fault;               ///< why it has no score: one bad run is enough
  std::map<Part, Estimate> times;  ///< kernel, solve, and the others if they were recorded
  Score score;
  std::optional<double> share_of_limit;  ///< the median of the runs, as are the next two
  std::optional<double> sustained_pairs_per_second;
  std::optional<double> pairs_per_joule;
  std::string why_unranked;  ///< its fault, or how its score contradicts its own or other figures

  bool has_score() const { return fault.empty(); }
  bool is_ranked() const { return has_score() && why_unranked.empty(); }
  double seconds(Part part) const { return times.at(part).seconds; }
};

/// A measurement's times over those of another. Both are indices into their section's.
struct Row {
  std::size_t measurement = 0;
  std::optional<std::size_t> against;  ///< absent if there are no ratios
  std::map<Part, Ratio> ratios;
};

struct KernelClass {
  std::string title;      ///< such as "best", "portable", "best and portable" or "classic"
  std::vector<Row> rows;  ///< fastest first
};

/// A place in a ranking, as indices into its section's measurements.
struct Standing {
  std::size_t best = 0;
  std::optional<std::size_t> portable;
  std::vector<std::size_t> alike;  ///< each device's fastest; `best` is their median
};

/// One workload under one set of settings. Nothing is ranked across sections.
struct Section {
  std::string title;  ///< the workload's name, and what tells it from an earlier one of that name
  WorkloadRecord workload;
  SettingsRecord settings;
  std::string why_apart;  ///< how it differs from an earlier section
  std::vector<Measurement> measurements;
  std::vector<KernelClass> classes;
  std::vector<Standing> ranking;  ///< the devices that have a score, fastest first
  /// The same, with one place for the devices that agree in model, runtime, label and marks. This
  /// is the ranking that the views show.
  std::vector<Standing> models;
};

/// From best to worst.
enum class Outcome { passed, not_tested, inconclusive, regressed };

/// The gate's test of one time.
struct Check {
  Part part = Part::kernel;
  Ratio ratio;
  Outcome outcome = Outcome::passed;
};

/// How one result of a later side fared in the gate. One that is wrong or missing has regressed.
struct Verdict {
  std::size_t side = 0;
  std::string workload, device, kernel;  ///< empty if the side has no results at all
  Outcome outcome = Outcome::not_tested;
  std::string reason;  ///< what the checks do not say
  std::vector<Check> checks;
  std::optional<int> more_runs;  ///< for each side, to settle it; absent if 100 would not
};

/// A measurement that is slower than those of its siblings, or has no score.
struct SlowDevice {
  std::size_t section = 0, measurement = 0;
  std::map<Part, double> healthy_seconds;  ///< of each part that is slow
};

/// A node that has fewer GPUs of a model than another, and none of any other model in their place.
struct MissingDevice {
  std::size_t side = 0;
  std::string host, model_name;
  int found = 0, expected = 0;
};

struct Screening {
  std::vector<SlowDevice> slow;
  std::set<std::size_t> screened;  ///< the devices that were set beside a sibling
  /// These two are filled in for `fail_slow_device`.
  std::vector<std::size_t> unjudged;  ///< the other devices, unless they are among the slow
  std::vector<MissingDevice> missing;
};

/// A lasting change of one time.
struct Step {
  std::size_t point = 0;  ///< the first of its series at the new level
  Part part = Part::kernel;
  double before = 0, after = 0;      ///< the levels, in seconds
  std::vector<std::string> changes;  ///< such as "driver 550.1 to 560.2"
};

/// One device and kernel through a history.
struct Series {
  std::size_t section = 0;
  std::vector<std::size_t> points;  ///< its measurements, oldest first
  std::vector<Step> steps;
};

struct Comparison {
  CompareOptions options;
  std::vector<Side> sides;
  std::vector<ComparedDevice> devices;
  std::vector<Section> sections;
  std::optional<std::size_t> leaderboard;  ///< the section that the views open with
  std::vector<std::string> notes;          ///< what a reader must know before trusting a ratio
  std::vector<Verdict> verdicts;           ///< empty without a gate
  Screening screening;
  std::vector<Series> history;  ///< in place of classes, rankings, notes and screening
  bool failed = false;          ///< by the options' rules
};

/// Throws InputError for options that contradict each other, or a `workload` that no file has.
CUTCP_API Comparison compare(const CompareJob& job, const Callbacks& callbacks = {});

/// The ranking and the findings; for two states of the same devices, their times and ratios too.
CUTCP_API std::string to_text(const Comparison& comparison);
/// One page that needs no other file, no script and no network.
CUTCP_API std::string to_html(const Comparison& comparison);
/// The ranking as a chart. Throws InputError if nothing has a rank.
CUTCP_API std::string to_svg(const Comparison& comparison);
CUTCP_API std::string to_json(const Comparison& comparison);
CUTCP_API std::string to_markdown(const Comparison& comparison);
CUTCP_API std::string to_junit(const Comparison& comparison);
/// Every run's results as one table, with their `slow` filled in.
CUTCP_API std::string to_csv(const Comparison& comparison);

/// What `cutcp bench` prints: the results, slow devices, and last each device's score.
CUTCP_API std::string result_table(const Report& report);

}  // namespace cutcp::bench
