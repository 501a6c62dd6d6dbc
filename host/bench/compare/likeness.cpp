#include "bench/compare/likeness.hpp"

#include <fmt/core.h>

#include "bench/records/wording.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string origin_of(const WorkloadRecord& workload) {
  return fmt::format("{},{},{}", workload.origin[0], workload.origin[1], workload.origin[2]);
}

std::string length(double angstroms) {
  return fmt::format("{} Å", angstroms);
}

}  // namespace

std::vector<std::string> problem_differences(const Result& a, const Result& b) {
  std::vector<std::string> found;
  const auto differs = [&](const char* field, const std::string& x, const std::string& y) {
    if (x == y) return false;
    found.push_back(fmt::format("{} ({} against {})", field, x.empty() ? "not recorded" : x,
                                y.empty() ? "not recorded" : y));
    return true;
  };

  // Only the first of these is named: other atoms bring another hash and lattice with them.
  const WorkloadRecord& x = a.workload;
  const WorkloadRecord& y = b.workload;
  const bool same_input = !differs("atoms", format_count(x.atoms), format_count(y.atoms)) &&
                          !differs("input hash", x.hash, y.hash) &&
                          !differs("lattice", lattice_size(x), lattice_size(y)) &&
                          !differs("origin", origin_of(x), origin_of(y));
  if (same_input && x.hash.empty()) {
    differs("workload", x.name, y.name);
    differs("pairs", format_count(x.pairs), format_count(y.pairs));
  }

  if (a.settings == SettingsRecord{} || b.settings == SettingsRecord{}) {
    differs("settings", settings_list(a.settings), settings_list(b.settings));
  } else {
    differs("cutoff", length(a.settings.cutoff), length(b.settings.cutoff));
    differs("spacing", length(a.settings.spacing), length(b.settings.spacing));
    differs("exclusion", length(a.settings.exclusion), length(b.settings.exclusion));
    differs("precision", a.settings.precision, b.settings.precision);
  }
  return found;
}

}  // namespace cutcp::bench
