// Facts about this machine, and how much of it this process may use.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <span>
#include <string>

namespace cutcp {

/// The cores that this process may keep busy, within its affinity and its control groups.
int host_threads();
/// The physical memory, or less if a control group limits it.
double host_memory_bytes();
/// A hint for memory that has not been touched yet.
void prefer_huge_pages(std::span<std::byte> memory);

/// Such as "Linux 6.1.0 x86_64".
std::string system_name();
std::string processor_name();
std::string host_name();
/// Where this user's programs keep their caches, or empty if there is no such place.
std::filesystem::path user_cache_folder();

/// Sets an environment variable for this process and its later children.
void set_variable(const char* name, const char* value);

struct GroupLimits {
  double cores = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

/// The tightest limits of this process's control groups, of either version, and of their parents.
/// `root` is where /proc and /sys are looked for.
GroupLimits control_group_limits(const std::filesystem::path& root = "/");

}  // namespace cutcp
