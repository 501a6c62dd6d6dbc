#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#if CUTCP_WITH_CHEMFILES
#include <chemfiles.hpp>
#endif

#include "common/files.hpp"
#include "cutcp/trajectory.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;
using test::fails_with;

// Atom i lies at x = i and y = step, with a charge of i + 1. Every second one is water.
std::string model(int atoms, int step = 0) {
  std::string text = "MODEL\n";
  for (int i = 0; i < atoms; ++i) {
    text += fmt::format("ATOM {0} O {1} 1 {0}.0 {2}.0 0.5 {3}.0 1.5\n", i,
                        i % 2 == 0 ? "ALA" : "HOH", step, i + 1);
  }
  return text + "ENDMDL\n";
}

class Frames : public testing::Test {
 protected:
  auto next_of(FrameReader& reader) {
    return [&] { reader.next(frame); };
  }

  test::TempFolder folder;
  Frame frame;
};

TEST_F(Frames, ComeFromEveryModelOfEveryPqrFile) {
  FrameReader reader({folder.write("a.pqr", model(3, 0) + model(3, 1) + model(3, 2)),
                      folder.write("b.pqr", model(3, 3))});
  ASSERT_TRUE(reader.next(frame));
  EXPECT_EQ(reader.expected_frames(), 4);
  ASSERT_TRUE(reader.skip());
  for (const double step : {2, 3}) {
    ASSERT_TRUE(reader.next(frame));
    EXPECT_EQ(frame.atoms.size(), 3U);
    EXPECT_EQ(frame.atoms.back(), (Atom{{2, step, 0.5}, 3}));
  }
  EXPECT_FALSE(reader.next(frame));
  EXPECT_FALSE(reader.skip());
}

TEST_F(Frames, ADamagedModelIsNamedByItsPlaceAmongAllFiles) {
  const fs::path first = folder.write("a.pqr", model(3) + model(3));
  const std::vector<std::pair<std::string, std::string>> cases{
      {model(2), "b.pqr: the frame has 2 atoms"},
      {"ATOM 1 O ALA 1 nan 0.0 0.0 1.0 1.5", "b.pqr:1: x is NaN"},
      {"", "b.pqr: no atoms"}};
  for (const auto& [text, cause] : cases) {
    FrameReader reader({first, folder.write("b.pqr", text)});
    ASSERT_TRUE(reader.skip() && reader.next(frame));
    EXPECT_THAT(next_of(reader), fails_with(fmt::format("frame 3: {}", (folder / cause).string())));
  }
}

TEST_F(Frames, AFileOfAnUnknownKindGetsTheListOfKinds) {
  for (const char* name : {"run.dcd.gz", "run.mdcrd"}) {
    FrameReader reader({folder.write("a.pqr", model(3)), folder.write(name, std::string(9, '\0'))});
    ASSERT_TRUE(reader.next(frame));
    EXPECT_THAT(next_of(reader), fails_with(".dcd, .xtc, .trr or .nc"));
  }
}

TEST_F(Frames, TheListOfFilesIsCheckedFirst) {
  const fs::path pqr = folder.write("a.pqr", model(3));
  const fs::path dcd = folder.write("a.dcd", "");
  const auto opening = [](const std::vector<fs::path>& files) {
    return [=] { const FrameReader reader(files); };
  };
  EXPECT_THAT(opening({}), fails_with("no files"));
  EXPECT_THAT(opening({dcd}), fails_with("holds no charges"));
  EXPECT_THAT(opening({pqr, folder / "absent.pqr"}), fails_with("No such file"));
  EXPECT_THAT(opening({pqr, dcd, pqr}),
              fails_with(reads_trajectories() ? "all PQR files" : "chemfiles-lib"));
}

#if CUTCP_WITH_CHEMFILES

chemfiles::Frame step_of(int atoms, int step) {
  chemfiles::Frame frame(chemfiles::UnitCell({20, 30, 40.0 + step}, {80, 85, 60}));
  frame.resize(atoms);
  for (int i = 0; i < atoms; ++i) frame.positions()[i] = {1.0 * i, 1.0 * step, 0.5};
  return frame;
}

std::vector<chemfiles::Frame> steps_of(int atoms, int count) {
  std::vector<chemfiles::Frame> steps(count);
  for (int step = 0; step < count; ++step) steps[step] = step_of(atoms, step);
  return steps;
}

class Trajectory : public Frames, public testing::WithParamInterface<std::string> {
 protected:
  fs::path write(const std::string& stem, const std::vector<chemfiles::Frame>& steps) {
    fs::path path = folder / (stem + "." + GetParam());
    chemfiles::Trajectory file(path, 'w');
    for (const chemfiles::Frame& step : steps) file.write(step);
    return path;
  }

  fs::path charges(int atoms) { return folder.write("charges.pqr", model(atoms, 99)); }
};

INSTANTIATE_TEST_SUITE_P(Each, Trajectory, testing::Values("dcd", "xtc", "trr", "nc"),
                         [](const auto& test) { return test.param; });

TEST_P(Trajectory, GivesPositionsAndCellsToTheChargesOfThePqr) {
  FrameReader reader({charges(12), write("a", steps_of(12, 3)), write("b", steps_of(12, 3))},
                     {.skip_residues = {"HOH"}});
  ASSERT_TRUE(reader.next(frame));
  EXPECT_EQ(reader.expected_frames(), 6);
  ASSERT_TRUE(reader.skip());
  for (const int step : {2, 0, 1, 2}) {
    ASSERT_TRUE(reader.next(frame));
    ASSERT_EQ(frame.atoms.size(), 6U);
    EXPECT_EQ(frame.atoms[5].charge, 11);
    const auto near = [](const Vec3& to) {
      return testing::Pointwise(testing::DoubleNear(1e-4), to);
    };
    EXPECT_THAT(frame.atoms[5].position, near({10, 1.0 * step, 0.5}));
    const Cell cell = Cell::from_parameters({20, 30, 40.0 + step}, {80, 85, 60});
    for (int i = 0; i < 3; ++i) EXPECT_THAT(frame.cell.value().edges[i], near(cell.edges[i]));
  }
  EXPECT_FALSE(reader.next(frame));
}

TEST_P(Trajectory, WithoutACellTakesThatOfThePqr) {
  std::vector<chemfiles::Frame> steps = steps_of(3, 1);
  steps[0].set_cell({});
  const fs::path path = write("a", steps);
  ASSERT_TRUE(FrameReader({charges(3), path}).next(frame));
  EXPECT_FALSE(frame.cell);
  const fs::path pqr = folder.write("cell.pqr", "CRYST1 7 8 9 90 90 90\n" + model(3));
  ASSERT_TRUE(FrameReader({pqr, path}).next(frame));
  EXPECT_EQ(frame.cell.value().edges[0][0], 7);
}

TEST_P(Trajectory, CutAnywhereInItsLastFrameGivesTheOthersAndThenAnError) {
  for (const int atoms : {3, 12}) {  // XTC compresses from 10 on
    const fs::path pqr = charges(atoms);
    const std::uintmax_t two_frames = fs::file_size(write("a", steps_of(atoms, 2)));
    const fs::path path = write("a", steps_of(atoms, 3));
    for (std::uintmax_t size = fs::file_size(path) - 1; size > two_frames; --size) {
      fs::resize_file(path, size);
      FrameReader reader({pqr, path});
      ASSERT_TRUE(reader.next(frame) && reader.next(frame));
      ASSERT_THAT(
          [&] { size % 2 == 0 ? reader.next(frame) : reader.skip(); },
          testing::ThrowsMessage<InputError>(testing::ContainsRegex("frame 3: .*cut short")))
          << size - two_frames << " bytes into the frame";
    }
  }
}

TEST_P(Trajectory, CutBeforeItsFirstFrameEndsIsAnError) {
  const fs::path pqr = charges(12);
  const fs::path path = write("a", steps_of(12, 1));
  for (auto size = static_cast<std::int64_t>(fs::file_size(path)) - 1; size >= 0; --size) {
    fs::resize_file(path, size);
    FrameReader reader({pqr, path});
    ASSERT_THAT(next_of(reader), fails_with("frame 1: ")) << size;
  }
}

TEST_P(Trajectory, WithOtherAtomsOrANanIsAnError) {
  FrameReader other({charges(3), write("a", steps_of(4, 1))});
  EXPECT_THAT(next_of(other), fails_with("has 4 atoms, and the PQR file has 3"));

  std::vector<chemfiles::Frame> steps = steps_of(3, 2);
  steps[1].positions()[2][0] = NAN;
  FrameReader reader({charges(3), write("b", steps)});
  ASSERT_TRUE(reader.next(frame));
  EXPECT_THAT(next_of(reader), testing::ThrowsMessage<InputError>(
                                   testing::ContainsRegex("frame 2: .*atom 3 .*nan")));
}

TEST_F(Frames, TrrStepsWithoutPositionsAreNotFrames) {
  std::vector<chemfiles::Frame> steps = steps_of(3, 3);
  steps[1].add_velocities();
  steps[1].set("has_positions", false);
  chemfiles::Trajectory file(folder / "a.trr", 'w');
  for (const chemfiles::Frame& step : steps) file.write(step);
  file.close();

  FrameReader reader({folder.write("a.pqr", model(3)), folder / "a.trr"});
  ASSERT_TRUE(reader.next(frame) && reader.next(frame));
  EXPECT_NEAR(frame.atoms[0].position[1], 2, 1e-6);
  EXPECT_FALSE(reader.next(frame));
}

// Two frames of one atom at (1, 1, 1), big-endian and without a cell, as old programs wrote them.
std::string old_dcd(int announced_frames) {
  const auto word = [](int value) { return std::string(3, '\0') + static_cast<char>(value); };
  const auto record = [&](const std::string& data) {
    return word(static_cast<int>(data.size())) + data + word(static_cast<int>(data.size()));
  };
  std::string file = record("CORD" + word(announced_frames) + std::string(76, '\0')) +
                     record(word(1) + std::string(80, ' ')) + record(word(1));
  for (int i = 0; i < 6; ++i) file += record({'\x3F', '\x80', 0, 0});
  return file;
}

TEST_F(Frames, ADcdMayAnnounceFewerFramesThanItHasButNotMore) {
  const fs::path pqr = folder.write("a.pqr", model(1));
  std::vector<std::string> warnings;
  FrameReader fewer({pqr, folder.write("fewer.DCD", old_dcd(0))},
                    {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  ASSERT_TRUE(fewer.next(frame) && fewer.next(frame));
  EXPECT_EQ(frame.atoms[0], (Atom{{1, 1, 1}, 1}));
  EXPECT_FALSE(fewer.next(frame));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("fewer.DCD: ")));

  FrameReader more({pqr, folder.write("more.dcd", old_dcd(3))});
  ASSERT_TRUE(more.next(frame) && more.next(frame));
  EXPECT_THAT(next_of(more), fails_with("cut short"));
}

#else

TEST(Trajectory, NeedsChemfiles) {
  GTEST_SKIP() << "this build has no chemfiles";
}

#endif

}  // namespace
}  // namespace cutcp
