#include <algorithm>
#include <fstream>

#include "support/host.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

// Word number `word` of a file, if it is a positive number. "max" and -1 stand for no limit.
std::optional<double> limit_in(const fs::path& path, int word = 0) {
  std::ifstream file(path);
  std::string text;
  for (int i = 0; i <= word; ++i) file >> text;
  const std::optional<double> value = parse_number(text);
  return value > 0 ? value : std::nullopt;
}

void tighten(GroupLimits& limits, const fs::path& group) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    const std::optional<double> bytes = limit_in(group / name);
    if (bytes) limits.memory_bytes = std::min(limits.memory_bytes, *bytes);
  }
  for (const auto& [quota, period] :
       {std::pair(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1)),
        {limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us")}}) {
    if (quota && period) limits.cores = std::min(limits.cores, *quota / *period);
  }
}

}  // namespace

// Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
GroupLimits control_group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(list, number, ':') &&
                                              std::getline(list, controllers, ':') &&
                                              std::getline(list, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tighten(limits, group);
    for (const fs::path& step : fs::path(path).relative_path()) tighten(limits, group /= step);
  }
  return limits;
}

}  // namespace cutcp
