#include "support/host.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "support/text.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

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

int host_threads() {
  cpu_set_t allowed;
  const double cores = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, static_cast<int>(std::ceil(std::min(cores, control_group_limits().cores))));
}

double host_memory_bytes() {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min(physical, control_group_limits().memory_bytes);
}

std::string system_name() {
  const utsname names = system_names();
  return fmt::format("{} {} {}", names.sysname, names.release, names.machine);
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return system_names().machine;
}

std::string host_name() {
  return system_names().nodename;
}

fs::path user_cache_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"HOME", ".cache"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::path(folder) / below;
  }
  return {};
}

}  // namespace cutcp
