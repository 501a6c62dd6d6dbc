// Release 1.0 wrote the files of released/, and later ones those of released-VERSION/. Never
// write them again with a later one. tests/cli/test_compare.py has the comparison files.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/files.hpp"
#include "cutcp/bench/tune.hpp"

namespace cutcp::bench {
namespace {

const std::string folder_1_0 = CUTCP_SOURCE_DIR "/tests/bench/measure/released";
const std::string folder_1_1 = folder_1_0 + "-1.1";

Report read_whole(const std::filesystem::path& file) {
  Report report = read_report(file);
  const auto before = nlohmann::json::parse(test::read_file(file));
  for (const auto& change : nlohmann::json::diff(before, nlohmann::json::parse(to_json(report)))) {
    EXPECT_EQ(change["op"], "add") << file << change;
  }
  return report;
}

TEST(Released, AResultFileKeepsEveryValue) {
  const Report report = read_whole(folder_1_0 + "/result.json");
  ASSERT_EQ(report.results.size(), 2);
  EXPECT_TRUE(report.results[0].share_of_limit());
  EXPECT_EQ(report.results[0].settings.potential, "short");
  EXPECT_THAT(fault(report.results[1]), testing::StartsWith("wrong at"));
}

TEST(Released, EachResultFileOf11KeepsEveryValue) {
  const auto results_in = [](const std::string& name) {
    return read_whole(folder_1_1 + "/runs/" + name + ".json").results;
  };
  for (const char* name : {"before", "after"}) {
    const Result sustained = results_in(name).at(0);
    EXPECT_TRUE(sustained.share_of_limit() && sustained.sustained && sustained.energy);
    EXPECT_FALSE(sustained.cold_compile);
  }
  EXPECT_EQ(results_in("slow").at(0).kernel.build_options, "-cl-opt-disable");
  EXPECT_EQ(results_in("skipped").back().classic_estimate_seconds, 2.72);
  EXPECT_THAT(fault(results_in("wrong").at(0)), testing::StartsWith("wrong in 1 of 6 solves"));
  EXPECT_THAT(fault(results_in("failed").at(0)), testing::HasSubstr("CL_OUT_OF_RESOURCES"));
}

TEST(Released, EachResultFileOf12KeepsEveryValue) {
  for (const char* name : {"before", "after"}) {
    EXPECT_TRUE(read_whole(folder_1_0 + "-1.2/runs/" + name + ".json").results.at(0).has_score());
  }
  const Result edited = read_whole(folder_1_0 + "-1.2/runs/edited.json").results.at(0);
  EXPECT_EQ(edited.kernel.source_folder, "work/kernels/device0-vector");
  EXPECT_EQ(edited.settings.potential, "screened");
  EXPECT_TRUE(edited.cold_compile);
}

#ifndef _WIN32  // which has its cache elsewhere
TEST(Released, TuningFilesOf12AreFoundAndUsed) {
  setenv("XDG_CACHE_HOME", (folder_1_0 + "-1.2").c_str(), 1);
  const Device device{.name = "pthread-haswell-AMD EPYC",
                      .platform = "Portable Computing Language",
                      .driver = "3.1+debian",
                      .type = DeviceType::cpu,
                      .max_work_group = 4096,
                      .local_memory_bytes = 1 << 20};
  for (const Settings& settings : {Settings{.cutoff = 12}, Settings{}}) {
    EXPECT_EQ(stored_tuning({}, settings)(device, {}),
              (KernelParameters{{"tile_z", 4}, {"work_group", 1}}));
  }
}

TEST(Released, TuningFilesOf11AreFoundAndUsed) {
  setenv("XDG_CACHE_HOME", folder_1_1.c_str(), 1);
  const Device device{.name = "pthread-skylake-avx512-AMD EPYC",
                      .platform = "Portable Computing Language",
                      .driver = "3.1+debian",
                      .type = DeviceType::cpu,
                      .max_work_group = 4096,
                      .local_memory_bytes = 1 << 20};
  const auto stored = [&](const Settings& settings, Kernel kernel) {
    return stored_tuning([](const auto& text) { ADD_FAILURE() << text; }, settings)(device,
                                                                                    {kernel});
  };
  const KernelParameters of_vector{{"tile_z", 4}, {"work_group", 1}};
  EXPECT_EQ(stored({.cutoff = 12}, Kernel::automatic), of_vector);
  EXPECT_EQ(stored({.cutoff = 12}, Kernel::tiled),
            (KernelParameters{{"capacity", 1536}, {"tile_z", 2}, {"work_group", 128}}));
  EXPECT_EQ(stored({.potential = Potential::coulomb}, Kernel::vector), of_vector);
  EXPECT_FALSE(stored({.potential = Potential::coulomb}, Kernel::tiled));
}

TEST(Released, TuningFilesAreFoundAndUsed) {
  setenv("XDG_CACHE_HOME", folder_1_0.c_str(), 1);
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
