// Release 1.0 wrote the files of released/. Never write them again with a later one.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/files.hpp"
#include "cutcp/bench/tune.hpp"

namespace cutcp::bench {
namespace {

const std::string folder = CUTCP_SOURCE_DIR "/tests/bench/measure/released";

TEST(Released, AResultFileKeepsEveryValue) {
  const Report report = read_report(folder + "/result.json");
  const auto before = nlohmann::json::parse(test::read_file(folder + "/result.json"));
  for (const auto& change : nlohmann::json::diff(before, nlohmann::json::parse(to_json(report)))) {
    EXPECT_EQ(change["op"], "add") << change;
  }
  ASSERT_EQ(report.results.size(), 2);
  EXPECT_TRUE(report.results[0].share_of_limit());
  EXPECT_EQ(report.results[0].settings.potential, "short");
  EXPECT_THAT(fault(report.results[1]), testing::StartsWith("wrong at"));
}

#ifndef _WIN32  // where that release did not run
TEST(Released, TuningFilesAreFoundAndUsed) {
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  Device device{.name = "pthread-haswell-AMD EPYC",
                .platform = "Portable Computing Language",
                .driver = "3.1+debian",
                .type = DeviceType::cpu,
                .max_work_group = 4096,
                .local_memory_bytes = 1 << 20};
  std::vector<std::string> warnings;
  const TuningSource stored = stored_tuning([&](const auto& text) { warnings.push_back(text); });
  EXPECT_EQ(stored(device, {}), (KernelParameters{{"tile_z", 4}, {"work_group", 1}}));
  EXPECT_EQ(stored(device, {.kernel = Kernel::tiled}),
            (KernelParameters{{"capacity", 1536}, {"tile_z", 2}, {"work_group", 128}}));
  EXPECT_FALSE(stored(device, {.portable = true}));
  EXPECT_THAT(warnings, testing::IsEmpty());

  device.max_work_group = 64;
  EXPECT_FALSE(stored(device, {.kernel = Kernel::tiled}));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("do not fit")));
}
#endif

}  // namespace
}  // namespace cutcp::bench
