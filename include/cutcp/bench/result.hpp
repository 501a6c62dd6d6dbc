// What a benchmark measured, and its files. docs/result-files.md describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/export.hpp"

namespace cutcp::bench {

struct WorkloadRecord {
  std::string name;
  std::string hash;  ///< of the atoms' positions and charges
  std::int64_t atoms = 0;
  std::array<int, 3> counts{};
  std::array<double, 3> origin{};
  std::int64_t pairs = 0;  ///< (charged atom, point) pairs within the cutoff; 0 for the full range

  bool operator==(const WorkloadRecord&) const = default;
};

struct SettingsRecord {
  double cutoff = 0;  ///< 0 unless the potential is "short"
  double spacing = 0;
  double exclusion = 0;
  std::string precision;  ///< "single" or "double"
  std::string potential = "short";
  double tolerance = 0;     ///< 0 for "short"
  double debye_length = 0;  ///< 0 unless "screened"
  bool periodic = false;
  std::string task = "map";  ///< or "field", for the potential and the field at all atoms

  bool operator==(const SettingsRecord&) const = default;
};

struct DeviceRecord {
  std::string name;
  std::string type;  ///< "cpu", "gpu", "accelerator" or "other"
  std::string vendor;
  std::string platform;
  std::string driver;
  int index = 0;  ///< as in `cutcp devices`
  int compute_units = 0;
  int clock_mhz = 0;
  std::uint64_t memory_bytes = 0;
  std::string board_name;
  std::string pci_address;
  std::string uuid;  ///< empty unless the user asked for the host's name
  std::map<std::string, std::string> environment;  ///< as in Device, as is the next
  int usable_cores = 0;

  bool operator==(const DeviceRecord&) const = default;
};

struct KernelRecord {
  std::string name;                       ///< "classic", "tiled", "vector" or "reference"
  bool vendor_instructions = false;       ///< whether any were in effect, even in a failed build
  bool portable = false;                  ///< whether they were turned off by request
  std::map<std::string, int> parameters;  ///< the work-group size among them
  bool tuned = false;
  std::string source_hash;
  std::string build_options;  ///< the user's --build-options
  std::string source_folder;  ///< the last part of the user's --kernel-dir
  std::string dump_folder;    ///< from the last part of the user's --dump on

  bool operator==(const KernelRecord&) const = default;
};

/// Medians of the parts of a solve, in seconds. On a GPU they overlap, with the kernel too.
struct PhaseRecord {
  double binning = 0;
  double upload = 0;
  double download = 0;

  bool operator==(const PhaseRecord&) const = default;
};

struct LimitRecord {
  double rsqrt_per_second = 0;
  double fma_per_second = 0;
  double mixed_per_second = 0;  ///< steps of a root and four multiply-adds, in files of 1.1 and 1.2

  double pairs_per_second() const {
    return rsqrt_per_second < fma_per_second / 5 ? rsqrt_per_second : fma_per_second / 5;
  }

  bool operator==(const LimitRecord&) const = default;
};

/// A solve whose map failed its check, and one of its wrong points.
struct WrongSolve {
  std::int64_t solve = 0;  ///< counted from 1, with the warm-up
  std::array<int, 3> point{};
  double value = 0;  ///< infinite if the point held no number
  double expected = 0;

  bool operator==(const WrongSolve&) const = default;
};

/// The points are those of the one map that is checked against the reference. All other solves
/// must equal that map.
struct VerificationRecord {
  std::int64_t points_checked = 0;
  std::int64_t points_wrong = 0;
  double worst_share_of_bound = 0;  ///< may be infinite
  double relative_l2_error = 0;
  std::uint64_t seed = 0;
  std::int64_t solves_checked = 0;
  std::int64_t solves_wrong = 0;
  std::optional<WrongSolve> first_wrong;

  bool operator==(const VerificationRecord&) const = default;
};

struct SustainedInterval {
  double end = 0;  ///< seconds since the load began
  double solves_per_second = 0;
  std::optional<double> watts;
  std::optional<double> clock_mhz;
  std::optional<double> celsius;

  bool operator==(const SustainedInterval&) const = default;
};

/// A device under constant load. Rates are by the host's clock, with nothing left out.
struct CUTCP_API SustainedRecord {
  double seconds = 0;
  std::int64_t solves = 0;
  std::optional<double> pairs_per_second;  ///< absent without a score
  std::optional<double> busy_share;        ///< of the time in which a kernel ran
  std::vector<SustainedInterval> series;   ///< at most 120

  /// The last interval's rate over the first's; absent with fewer than two.
  std::optional<double> last_over_first() const;
  /// The time from which the rate stayed over 5% below the first interval's, if it did.
  std::optional<double> slowed_after() const;

  bool operator==(const SustainedRecord&) const = default;
};

/// What a sensor read under the sustained load. A figure that it did not give is absent.
struct EnergyRecord {
  std::string sensor;  ///< "NVML", "hwmon", "RAPL", or empty
  std::string reason;  ///< why there are no watts
  std::optional<double> watts;
  std::optional<double> joules_per_solve;  ///< absent without a score, as is the next
  std::optional<double> pairs_per_joule;
  std::optional<double> clock_mhz;  ///< the mean, as is the next
  std::optional<double> memory_clock_mhz;
  std::optional<double> peak_celsius;
  std::vector<std::string> throttle_reasons;
  std::string covers;  ///< such as "both dies of the board", if that is more than the device

  bool operator==(const EnergyRecord&) const = default;
};

/// One workload on one device with one kernel.
struct CUTCP_API Result {
  WorkloadRecord workload;
  SettingsRecord settings;
  DeviceRecord device;
  KernelRecord kernel;

  std::vector<double> kernel_samples;  ///< seconds; empty if the run failed
  std::vector<double> solve_samples;
  std::string clock = "events";  ///< what timed the kernel: "events" or "host"
  bool noisy = false;
  PhaseRecord phases;
  double compile_seconds = 0;
  int warmup_solves = 0;
  double warmup_seconds = 0;
  std::optional<LimitRecord> limit;
  std::optional<SustainedRecord> sustained;
  std::optional<EnergyRecord> energy;

  bool verified = false;
  VerificationRecord verification;
  std::string error;     ///< why the run failed; empty if it ran
  bool refused = false;  ///< whether the cause was a setting, and not the device
  std::vector<std::string> notes;
  std::vector<std::string> skipped;  ///< kernels that releases up to 1.2 found too slow to run
  /// "kernel", "solve", "transfer" or "sustained": that time over the time of healthy devices of
  /// this model. Empty if the device is not slow.
  std::map<std::string, double> slow;

  std::optional<int> rank;  ///< under cutcp-mpi
  std::string host_name;    ///< empty unless the user asked for it

  bool cold_compile = false;  ///< whether the driver's cache was kept out of `compile_seconds`
  /// The kernel time of `classic`, as those releases estimated it; 0 if they did not.
  double classic_estimate_seconds = 0;
  /// The share of the pairs that was timed and checked. The samples are scaled up to all of them.
  double share_timed = 1;
  bool smoke = false;      ///< whether it only tests the driver, and has no rate or rank
  std::string suite_test;  ///< "float64", "PME map" or "field", if the suite added it

  /// Whether it ran, was timed and was right.
  bool has_score() const;

  /// A result that failed or is wrong has no score: these are then absent, as they are
  /// where no pairs are counted.
  std::optional<double> pairs_per_second() const;
  std::optional<double> share_of_limit() const;

  bool operator==(const Result&) const = default;
};

struct HostRecord {
  std::string system;  ///< such as "Linux 6.1.0 x86_64"
  std::string processor;
  int threads = 0;
  std::string compiler;

  bool operator==(const HostRecord&) const = default;
};

/// One run of a benchmark: one result file.
struct Report {
  std::string version;
  std::string date;  ///< UTC, ISO 8601
  std::string label;
  HostRecord host;
  std::vector<Result> results;

  bool operator==(const Report&) const = default;
};

/// 0 without samples.
CUTCP_API double median(std::span<const double> samples);
/// The name that its owner knows, as full_name gives it.
CUTCP_API std::string device_name(const DeviceRecord& device);
/// Such as "tile_z=4 work_group=128".
CUTCP_API std::string parameter_list(const KernelRecord& kernel);
/// Why a result has no score, in one line.
CUTCP_API std::string fault(const Result& result);

/// Bytes that are not UTF-8 become U+FFFD: an odd label must not cost a finished run.
CUTCP_API std::string to_json(const Report& report);

/// Throws InputError, with `name` in its message, unless `text` is a result file that this
/// release can read. Medians and scores are not read: they follow from the samples.
CUTCP_API Report parse_report(std::string_view text, const std::string& name);

CUTCP_API Report read_report(const std::filesystem::path& path);

/// A row of titles, then a row a result.
CUTCP_API std::string to_csv(const Report& report);

}  // namespace cutcp::bench
