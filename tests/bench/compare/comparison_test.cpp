// What is ranked together, and which devices are the same.
#include <sstream>

#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

// Such as "best: 1 2": each ranking's title and kernel times.
std::vector<std::string> rankings(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const KernelClass& ranking : comparison.sections.at(0).classes) {
    std::ostringstream line;
    line << ranking.title << ':';
    for (const Row& row : ranking.rows) {
      line << ' ' << comparison.sections[0].measurements[row.measurement].seconds(Part::kernel);
    }
    lines.push_back(line.str());
  }
  return lines;
}

TEST(Comparison, RanksKernelsByClass) {
  const Comparison comparison = compare_files(
      {result_of("GPU", "classic", 10), result_of("GPU", "tiled", 2, vendor), tiled(3)},
      {result_of("CPU", "reference", 50), result_of("CPU", "tiled", 900),
       result_of("CPU", "vector", 300), result_of("CPU", "classic", 9000)});
  EXPECT_THAT(rankings(comparison),
              ElementsAre("best: 2 300", "portable: 3 300", "classic: 10 9000", "reference: 50",
                          "tiled, portable: 3 900"));
  EXPECT_THAT(to_verbose_text(comparison), HasSubstr("150× slower than [1]"));
}

TEST(Comparison, APortableKernelThatWinsIsAlsoTheBest) {
  EXPECT_THAT(rankings(compare_files({result_of("GPU", "tiled", 4, vendor), tiled(3)}, {})),
              ElementsAre("best and portable: 3", "tiled, vendor: 4"));
}

TEST(Comparison, DifferentProblemsAreNeverRankedAndTheTextSaysWhy) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Result& r) { r.workload.atoms = 3; }, "atoms (3 against 99,999)"},
      {[](Result& r) { r.workload.hash = "ffff"; }, "input hash (ffff against a1b2)"},
      {[](Result& r) { r.workload.counts[2] = 9; }, "lattice (203×203×9 against 203×203×203)"},
      {[](Result& r) { r.workload.origin[0] = 4; }, "origin (4,-2,-3 against -1,-2,-3)"},
      {[](Result& r) { r.settings.cutoff = 10; }, "cutoff (10 Å against 12 Å)"},
      {[](Result& r) { r.settings.spacing = 1; }, "spacing (1 Å against 0.5 Å)"},
      {[](Result& r) { r.settings.exclusion = 0; }, "exclusion (0 Å against 1 Å)"},
      {[](Result& r) { r.settings.precision = "double"; }, "precision (double against single)"},
      {[](Result& r) { r.settings.potential = "coulomb"; }, "potential (coulomb against short)"},
      {[](Result& r) { r.settings.tolerance = 0.01; }, "tolerance (0.01 against 0)"},
      {[](Result& r) { r.settings.debye_length = 8; }, "Debye length (8 Å against 0 Å)"},
      {[](Result& r) { r.settings.periodic = true; }, "periodic (yes against no)"},
      {[](Result& r) { r.settings = {}; }, "settings (not recorded against"}};
  for (const auto& [change, why] : cases) {
    const Comparison comparison =
        compare_files({tiled(1)}, {changed(tiled(2), change)}, {.fail_slower = 5});
    EXPECT_THAT(to_verbose_text(comparison), AllOf(HasSubstr(why), Not(HasSubstr("slower"))));
    EXPECT_THAT(gate_table(comparison).title,
                HasSubstr("0 passed, 1 regressed, 0 inconclusive, 1 not tested"));
  }
}

TEST(Comparison, ARenamedInputIsTheSameProblem) {
  const Result renamed = changed(tiled(1), [](Result& r) { r.workload.name = "box.pqr"; });
  EXPECT_EQ(compare_files({tiled(1)}, {renamed}).sections.size(), 1U);
}

TEST(Notes, FlagWhatMakesARatioUnfair) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Result& r) { r.kernel.build_options = "-DX"; }, "build options -DX: [2]"},
      {[](Result& r) { r.kernel.source_folder = "mine"; }, "edited kernels from mine: [2]"},
      {[](Result& r) { r.device.environment["POCL_X"] = "1"; }, "Run with POCL_X=1: [2]"},
      {[](Result& r) { r.kernel.source_hash = "ffff"; }, "Different sources of tiled"},
      {[](Result& r) { r.kernel.tuned = true; }, "Only one was tuned: [1] and [2]"},
      {[](Result& r) { r.clock = "host"; }, "host's clock"},
      {[](Result& r) { r.noisy = true; }, "noisy"}};
  for (const auto& [change, words] : cases) {
    const Comparison comparison = compare_files({tiled(1)}, {changed(tiled(2), change)});
    EXPECT_THAT(to_verbose_text(comparison), HasSubstr(words));
    EXPECT_THAT(to_html(comparison), HasSubstr("Before you trust a ratio"));
  }
  EXPECT_THAT(compare_files({tiled(1)}, {tiled(2)}).notes, IsEmpty());
}

TEST(Notes, FlagADeviceThatVanished) {
  EXPECT_THAT(compare_files({tiled(1), result_of("CPU", "vector", 100)}, {tiled(1)}).notes,
              ElementsAre("In the baseline, but not in new: [2]."));
}

TEST(Notes, FlagRunsThatAreNotRepeats) {
  Side side = runs_of({1, 1});
  side.runs[1].results[0].device.driver = "2.0";
  EXPECT_THAT(compare({{side}}).notes,
              ElementsAre(HasSubstr("Combined as repeats, but they differ")));
  EXPECT_THAT(compare({{runs_of({1, 1, 1.3})}}).notes, ElementsAre(HasSubstr("--nodes")));
}

Result card(const std::string& name, int units, double gigabytes, int clock_mhz = 2000) {
  Result result = result_of(name, "tiled", 1);
  result.device.compute_units = units;
  result.device.memory_bytes = static_cast<std::uint64_t>(gigabytes * 1e9);
  result.device.clock_mhz = clock_mhz;
  return result;
}

Result with_board(Result result, const std::string& name) {
  result.device.board_name = name;
  return result;
}

// Whether two results are paired across sides under another driver. They must be pooled likewise.
bool are_one_device(const Result& a, Result b) {
  b.device.driver = "2.0";
  const bool paired = compare_files({a}, {b}, {.fail_slower = 5}).devices.at(1).baseline == 0U;
  EXPECT_EQ(compare({{side_of({a, b})}}).devices.size() == 1, paired);
  return paired;
}

TEST(Devices, DifferentModelsAreNeverTakenForOne) {
  EXPECT_FALSE(are_one_device(card("RTX 4070", 46, 12), card("RTX 3070", 46, 12)));
  EXPECT_FALSE(are_one_device(card("RTX 4060 Ti", 34, 8), card("RTX 4060 Ti", 34, 16)));
  EXPECT_FALSE(are_one_device(card("gfx1030", 30, 16), card("gfx1030", 36, 16)));
  EXPECT_FALSE(are_one_device(card("gfx1030", 40, 16, 2660), card("gfx1030", 40, 16, 2720)));
  EXPECT_FALSE(are_one_device(with_board(card("gfx1030", 40, 16), "RX 6900 XT"),
                              with_board(card("gfx1030", 40, 16), "RX 6950 XT")));
  EXPECT_FALSE(are_one_device(card("Radeon (radeonsi, navi21, LLVM 17.0.6)", 40, 16),
                              card("Radeon (radeonsi, navi31, LLVM 17.0.6)", 40, 16)));
}

TEST(Devices, SurviveAnUpgrade) {
  EXPECT_TRUE(are_one_device(card("pthread-haswell-EPYC", 8, 1), card("cpu-haswell-EPYC", 8, 1)));
  EXPECT_TRUE(
      are_one_device(card("Radeon (radeonsi, navi21, LLVM 17.0.6, DRM 3.57, 6.8)", 40, 16),
                     card("Radeon (radeonsi, navi21, LLVM 19.1.7, DRM 3.61, 6.12)", 40, 16)));
  EXPECT_TRUE(are_one_device(card("A100", 108, 42.4, 1410), card("A100", 108, 42.9, 1400)));
  // An older file records less.
  EXPECT_TRUE(are_one_device(card("gfx1030", 40, 16),
                             on_host(with_board(card("gfx1030", 40, 16), "RX"), "n1", "01:00.0")));
}

TEST(Devices, AreNamedByNoMoreThanTellsThemApart) {
  const Result twin = changed(tiled(1), [](Result& r) { r.device.index = 1; });
  const Results results{tiled(1), twin, card("gfx1030", 30, 16),
                        on_host(with_board(card("gfx1030", 36, 16), "RX 6800 XT"), "n1")};
  EXPECT_THAT(device_names(compare({{{"all", {report_of(results)}}}})),
              ElementsAre("GPU (device 0)", "GPU (device 1)", "gfx1030 (30 units)",
                          "RX 6800 XT (gfx1030, 36 units) on n1"));
}

TEST(Devices, OneCpuWithTwoInstructionSetsGetsTwoNames) {
  Result wide = card("pthread-skylake-avx512-AMD EPYC", 2, 1);
  wide.device.type = "cpu";
  wide.device.platform = "Portable Computing Language";
  const Result narrow =
      changed(wide, [](Result& r) { r.device.name = "pthread-haswell-AMD EPYC"; });
  const Result larger = changed(wide, [](Result& r) { r.device.compute_units = 8; });
  EXPECT_THAT(device_names(compare_files({wide}, {larger})),
              ElementsAre("AMD EPYC (2 cores on PoCL 1.0)", "AMD EPYC (8 cores on PoCL 1.0)"));
  EXPECT_THAT(
      device_names(compare_files({wide}, {narrow})),
      ElementsAre(HasSubstr("PoCL 1.0, cpu-skylake-avx512"), HasSubstr("PoCL 1.0, cpu-haswell")));
}

TEST(Devices, AreMeasuredAgainstThemselvesInTheBaseline) {
  const Result cpu = result_of("CPU", "vector", 100);
  const Result moved = changed(cpu, [](Result& r) { r.device.index = 3; });
  EXPECT_THAT(to_verbose_text(compare_files({tiled(1), cpu}, {moved, tiled(1)})),
              AllOf(HasSubstr("inside the noise of [2]"), HasSubstr("inside the noise of [1]")));
}

TEST(Devices, AreMatchedByHostAndAddressWhateverTheirRanks) {
  const Results rack{on_host(tiled(1), "n1", "01:00.0"), on_host(tiled(2), "n1", "02:00.0"),
                     on_host(tiled(3), "n2", "01:00.0")};
  const Comparison comparison =
      compare_files({on_rank(rack[0], 0), on_rank(rack[1], 1), on_rank(rack[2], 2)},
                    {on_rank(rack[2], 0), on_rank(rack[0], 1), on_rank(rack[1], 2)},
                    {.fail_slower = 10, .strict = true});
  EXPECT_THAT(gate_table(comparison).title,
              HasSubstr("3 passed, 0 regressed, 0 inconclusive, 0 not"));
  EXPECT_EQ(comparison.devices[5].name, "GPU (02:00.0) on n1");
}

TEST(Devices, OnRentedMachinesStillGate) {
  const Comparison comparison =
      compare({{side_of({on_host(tiled(1), "a", "1"), on_host(tiled(1), "b", "2")}),
                side_of({on_host(tiled(2), "c", "3"), on_host(tiled(2), "d", "4")})},
               {.fail_slower = 10}});
  EXPECT_TRUE(comparison.failed);
  EXPECT_THAT(comparison.notes, Contains(HasSubstr("they differ in host")));
}

}  // namespace
}  // namespace cutcp::bench
