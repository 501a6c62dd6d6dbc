// The share of the machine that this process may use.
#include "support/host.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>

#ifdef __linux__
#include <sched.h>
#endif

#include "common/files.hpp"

namespace cutcp::test {
namespace {

GroupLimits limits_of(const std::vector<std::pair<std::string, std::string>>& files) {
  const TempFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  return control_group_limits(root.path());
}

TEST(ControlGroups, TheTightestParentCountsInVersionTwo) {
  const GroupLimits limits = limits_of({{"proc/self/cgroup", "0::/slurm/job/step\n"},
                                        {"sys/fs/cgroup/slurm/memory.max", "8000\n"},
                                        {"sys/fs/cgroup/slurm/job/memory.max", "5000\n"},
                                        {"sys/fs/cgroup/slurm/job/step/memory.max", "max\n"},
                                        {"sys/fs/cgroup/slurm/cpu.max", "250000 100000\n"},
                                        {"sys/fs/cgroup/slurm/job/cpu.max", "max 100000\n"},
                                        {"sys/fs/cgroup/other/memory.max", "1\n"}});
  EXPECT_EQ(limits.memory_bytes, 5000);
  EXPECT_EQ(limits.cores, 2.5);
}

TEST(ControlGroups, AContainerOfVersionOneHasItsLimitsAtTheTop) {
  const GroupLimits limits =
      limits_of({{"proc/self/cgroup", "4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n"},
                 {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 7000);
  EXPECT_EQ(limits.cores, 0.5);
}

TEST(ControlGroups, MayBeAbsentOrUnlimited) {
  EXPECT_TRUE(std::isinf(limits_of({}).memory_bytes));
  EXPECT_TRUE(std::isinf(limits_of({{"proc/self/cgroup", "1:cpu:/\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}})
                             .cores));
}

#ifdef __linux__
TEST(HostThreads, FollowTheAffinity) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(host_threads(), 1);
  ASSERT_EQ(sched_setaffinity(0, sizeof before, &before), 0);
}
#endif

}  // namespace
}  // namespace cutcp::test
