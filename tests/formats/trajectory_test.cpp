#include "cutcp/trajectory.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "../benchmarks/xtc_writer.hpp"
#include "common/files.hpp"
#include "cutcp/internal/steps.hpp"
#include "formats/trajectory_bytes.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;
using test::AmberWriter;
using test::DcdWriter;
using test::fails_with;
using test::Steps;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Vec3 sample_position(int step, int atom) {
  const int molecule = atom / 3;
  return {3.0 * molecule + (atom % 3 == 1), 2.0 * (molecule % 4) + step,
          (atom % 3 == 2) - molecule * molecule / 4.0};
}

Steps steps_of(int atoms, int count) {
  Steps steps;
  for (int step = 0; step < count; ++step) {
    steps.push_back({{}, {20, 30, 40.0 + step}, {80, 85, 60}});
    for (int atom = 0; atom < atoms; ++atom)
      steps.back().positions.push_back(sample_position(step, atom));
  }
  return steps;
}

auto is_near(const Vec3& to) {
  return testing::Pointwise(testing::DoubleNear(1e-4), to);
}

void expect_cell(const Frame& frame, const Cell& cell) {
  ASSERT_TRUE(frame.cell);
  for (int i = 0; i < 3; ++i) EXPECT_THAT(frame.cell.value().edges[i], is_near(cell.edges[i]));
}

void expect_positions(const std::vector<Frame>& frames, const Steps& steps) {
  ASSERT_EQ(frames.size(), steps.size());
  for (std::size_t n = 0; n < frames.size(); ++n) {
    for (std::size_t i = 0; i < steps[n].positions.size(); ++i) {
      EXPECT_THAT(frames[n].atoms.at(i).position, is_near(steps[n].positions[i])) << n << ' ' << i;
    }
  }
}

class Trajectories : public testing::Test {
 protected:
  // Atom i has a charge of i + 1. Every second one is water.
  fs::path charges(int atoms, std::string text = "") {
    for (int i = 0; i < atoms; ++i) {
      text +=
          fmt::format("ATOM 1 O {} 1 9.0 9.0 9.0 {}.0 1.5\n", i % 2 == 0 ? "ALA" : "HOH", i + 1);
    }
    return folder.write("charges.pqr", text);
  }

  std::vector<Frame> read_all(const std::string& name, const std::string& bytes, int atoms = 3) {
    warnings.clear();
    FrameReader reader({charges(atoms), folder.write(name, bytes)},
                       {.warn = [this](const std::string& text) { warnings.push_back(text); }});
    std::vector<Frame> frames;
    while (reader.next(frame)) frames.push_back(frame);
    return frames;
  }

  auto reading(const std::string& name, const std::string& bytes, int atoms = 3) {
    return [=, this] { read_all(name, bytes, atoms); };
  }

  test::TempFolder folder;
  Frame frame;
  std::vector<std::string> warnings;
};

class EachFormat : public Trajectories, public testing::WithParamInterface<std::string> {
 protected:
  std::string bytes(const Steps& steps) { return test::trajectory_bytes(GetParam(), steps); }
  fs::path write(const std::string& stem, const Steps& steps) {
    return folder.write(stem + "." + GetParam(), bytes(steps));
  }

  std::string name = "a." + GetParam();
};

INSTANTIATE_TEST_SUITE_P(Trajectories, EachFormat, testing::Values("dcd", "xtc", "trr", "nc"),
                         [](const auto& test) { return test.param; });

TEST_P(EachFormat, GivesPositionsAndCellsToTheChargesOfThePqr) {
  const Steps steps = steps_of(9, 3);
  FrameReader reader({charges(9), write("a", steps), write("b", steps)},
                     {.skip_residues = {"HOH"}});
  ASSERT_TRUE(reader.next(frame));
  EXPECT_EQ(reader.expected_frames(), 6);
  ASSERT_TRUE(reader.skip());
  for (const int step : {2, 0, 1, 2}) {
    ASSERT_TRUE(reader.next(frame));
    ASSERT_EQ(frame.atoms.size(), 5U);
    EXPECT_EQ(frame.atoms[4].charge, 9);
    EXPECT_THAT(frame.atoms[4].position, is_near(sample_position(step, 8)));
    expect_cell(frame, steps[step].cell());
  }
  EXPECT_FALSE(reader.next(frame));
}

TEST_P(EachFormat, WithoutACellTakesThatOfThePqr) {
  for (const double placeholder : {0, 1}) {
    Steps steps = steps_of(3, 1);
    steps[0].lengths.fill(placeholder);
    const fs::path path = write("a", steps);
    ASSERT_TRUE(FrameReader({charges(3), path}).next(frame));
    EXPECT_FALSE(frame.cell);
    ASSERT_TRUE(FrameReader({charges(3, "CRYST1 7 8 9 90 90 90\n"), path}).next(frame));
    expect_cell(frame, Cell::from_parameters({7, 8, 9}, {90, 90, 90}));
  }
}

TEST_P(EachFormat, ThatLosesItsCellNeverTakesThatOfThePqr) {
  Steps steps = steps_of(3, 2);
  steps[1].lengths = {};
  const fs::path pqr = charges(3, "CRYST1 7 8 9 90 90 90\n");
  for (const std::vector<fs::path>& files :
       {std::vector{pqr, write("a", steps)},
        std::vector{pqr, write("b", {steps[0]}), write("c", {steps[1]})}}) {
    for (const bool skip : {false, true}) {
      FrameReader reader(files);
      ASSERT_TRUE((skip ? reader.skip() : reader.next(frame)) && reader.next(frame));
      EXPECT_FALSE(frame.cell);
    }
  }
}

TEST_P(EachFormat, WithOtherAtomsANanOrOnlyZerosIsAnError) {
  EXPECT_THAT(reading(name, bytes(steps_of(4, 1))),
              fails_with("has 4 atoms, and the topology has 3"));
  Steps steps = steps_of(3, 2);
  steps[1].positions[2][0] = NAN;
  EXPECT_THAT(reading(name, bytes(steps)), testing::ThrowsMessage<InputError>(
                                               testing::ContainsRegex("frame 2: .*atom 3 .*nan")));
  steps[1].positions = std::vector<Vec3>(3);
  EXPECT_THAT(
      reading(name, bytes(steps)),
      testing::ThrowsMessage<InputError>(testing::ContainsRegex("frame 2: .*\\Wa\\..*at zero")));
  expect_positions(read_all(name, bytes(steps_of(1, 1)), 1), {{{Vec3{}}}});
}

TEST_P(EachFormat, InAFileOfAnotherFormatIsAnError) {
  EXPECT_THAT(reading(name, std::string(200, 'x')), fails_with("this is not "));
}

TEST_F(Trajectories, GromacsBoxesMayBeRotatedOrDamaged) {
  const Cell rotated{{Vec3{12, 9, 0}, Vec3{-6, 8, 0}, Vec3{0, 0, 14}}};
  const Cell flat{{Vec3{12, 9, 0}, Vec3{12, 9, 0}, Vec3{0, 0, 14}}};
  const std::vector<Vec3> positions = steps_of(3, 1)[0].positions;
  for (const std::vector<Frame>& frames :
       {read_all("a.xtc", test::xtc_frame(positions, rotated) + test::xtc_frame(positions, flat)),
        read_all("a.trr",
                 test::trr_frame(positions, rotated) + test::trr_frame(positions, flat))}) {
    expect_cell(frames.at(0), rotated);
    EXPECT_FALSE(frames.at(1).cell);
  }
}

TEST_F(Trajectories, TrrMayHoldDoublesAndStepsWithoutPositions) {
  const Steps steps = steps_of(3, 2);
  const std::string forces = test::trr_frame<double>(steps[0].positions, {}, true);
  const std::vector<Frame> frames =
      read_all("a.trr", forces + test::trr_frame<double>(steps[0].positions, {}) + forces +
                            test::trr_frame<double>(steps[1].positions, steps[1].cell()) + forces);
  expect_positions(frames, steps);
  expect_cell(frames.at(1), steps[1].cell());
  EXPECT_THAT(reading("a.trr", forces), fails_with("holds no frames"));
}

TEST_F(Trajectories, DcdComesInManyLayouts) {
  constexpr std::endian big = std::endian::big;
  const Steps steps = steps_of(3, 3);
  for (const DcdWriter& write :
       std::vector<DcdWriter>{{.order = big},
                              {.wide_markers = true},
                              {.order = big, .wide_markers = true},
                              {.order = big, .version = 0},
                              {.fourth_dimension = true},
                              {.extra_title_lines = 1},
                              {.extra_title_lines = -2},
                              {.extra_title_bytes = -80},
                              {.wide_markers = true, .extra_title_bytes = 1 << 30}}) {
    expect_positions(read_all("a.DCD", write(steps)), steps);
    EXPECT_THAT(warnings, IsEmpty());
  }
  for (const int lines : {-9, 1 << 26}) {
    EXPECT_THAT(reading("a.dcd", DcdWriter{.extra_title_lines = lines}(steps)),
                fails_with("the header is damaged"));
  }
  std::string velocities = DcdWriter{}(steps);
  EXPECT_THAT(reading("a.dcd", velocities.replace(4, 4, "VELD")), fails_with("holds velocities"));
}

TEST_F(Trajectories, DcdTakesFixedAtomsFromAFirstFrameThatIsSkipped) {
  FrameReader reader(
      {charges(3), folder.write("a.dcd", DcdWriter{.fixed_atoms = 2}(steps_of(3, 3)))});
  ASSERT_TRUE(reader.skip() && reader.skip() && reader.next(frame));
  expect_positions({frame},
                   {{{sample_position(0, 0), sample_position(0, 1), sample_position(2, 2)}}});
  EXPECT_FALSE(reader.next(frame));
}

TEST_F(Trajectories, DcdMayAnnounceFewerOrMoreFramesThanItHas) {
  for (const int extra : {-2, 1}) {
    expect_positions(read_all("a.dcd", DcdWriter{.extra_frames = extra}(steps_of(3, 2))),
                     steps_of(3, 2));
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr(fmt::format(
                    "a.dcd: the header announces {} frames, but the file holds 2", 2 + extra))));
  }
}

class DcdCell : public Trajectories {
 protected:
  Frame read(int version, const std::array<double, 6>& cell) {
    return read_all("a.dcd", DcdWriter{.version = version, .cells = {cell}}(steps_of(3, 1))).at(0);
  }

  static Cell shape_matrix(const std::array<double, 6>& h) {
    return {{Vec3{h[0], h[1], h[3]}, Vec3{h[1], h[2], h[4]}, Vec3{h[3], h[4], h[5]}}};
  }

  static double cosine(double degrees) { return std::cos(degrees * std::numbers::pi / 180); }
};

TEST_F(DcdCell, IsDegreesOrCosinesWhateverTheVersion) {
  for (const int version : {24, 35}) {
    for (const double side : {14, 400}) {
      for (const Vec3& angles : {Vec3{90, 90, 90}, Vec3{60, 60, 90}, Vec3{80, 100.5, 45},
                                 Vec3{109.47, 109.47, 109.47}}) {
        SCOPED_TRACE(fmt::format("version {}, side {}, alpha {}", version, side, angles[0]));
        const auto [alpha, beta, gamma] = angles;
        const Cell cell = Cell::from_parameters({side, side + 1, side + 2}, angles);
        expect_cell(read(version, {side, gamma, side + 1, beta, alpha, side + 2}), cell);
        expect_cell(
            read(version, {side, cosine(gamma), side + 1, cosine(beta), cosine(alpha), side + 2}),
            cell);
        EXPECT_THAT(warnings, IsEmpty());
      }
    }
    expect_cell(read(version, {150, 88.123, 150, 91.456, 61.789, 150}),
                Cell::from_parameters({150, 150, 150}, {61.789, 91.456, 88.123}));
  }
}

TEST_F(DcdCell, IsAShapeMatrixWhateverTheVersion) {
  for (const int version : {24, 35}) {
    // A truncated octahedron, two rhombic dodecahedra, and a hexagonal prism.
    for (const std::array<double, 6>& h :
         std::vector<std::array<double, 6>>{{13.4715, -2.6943, 13.4715, -2.6943, -2.6943, 13.4715},
                                            {94.281, 23.571, 94.281, 23.571, 23.571, 94.281},
                                            {188.562, 47.141, 188.562, 47.141, 47.141, 188.562},
                                            {48.296, 12.941, 48.296, 0, 0, 70}}) {
      expect_cell(read(version, h), shape_matrix(h));
      EXPECT_THAT(warnings, IsEmpty());
    }
  }
}

TEST_F(DcdCell, ThatCouldBeEitherFollowsTheVersion) {
  const std::array<double, 6> either{30, 0, 31, cosine(97.123), 0, 32};
  expect_cell(read(24, either), Cell::from_parameters({30, 31, 32}, {90, 97.123, 90}));
  EXPECT_THAT(warnings, IsEmpty());
  // The second frame has a round angle only by chance.
  const DcdWriter write{.version = 35, .cells = {either, {30, 0, 31, -0.5, 0, 32}}};
  const std::vector<Frame> frames = read_all("a.dcd", write(steps_of(3, 2)));
  for (int n = 0; n < 2; ++n) expect_cell(frames.at(n), shape_matrix(write.cells[n]));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(DcdCell, ThatIsAbsentOrDamagedStopsNoFrame) {
  for (const std::array<double, 6>& cell :
       std::vector<std::array<double, 6>>{{0, 1, 0, 1, 1, 0},
                                          {7, 90, 6, 90, 90, 0},
                                          {8, 170, 8, 170, 170, 8},
                                          {8, NAN, 8, 90, 90, 8}}) {
    EXPECT_FALSE(read(24, cell).cell);
  }
}

TEST_F(Trajectories, NetcdfHasUnitsAndMayLackCoordinates) {
  const Steps steps = steps_of(3, 2);
  expect_positions(read_all("a.nc", AmberWriter{.unit = "nanometer", .scale = 0.1F}(steps)), steps);
  expect_positions(read_all("a.nc", AmberWriter{.unit = "pm", .scale = 100}(steps)), steps);
  EXPECT_THAT(reading("a.nc", AmberWriter{.unit = "furlong"}(steps)), fails_with("'furlong'"));
  EXPECT_THAT(reading("a.nc", AmberWriter{.name = "velocities"}(steps)),
              fails_with("no coordinates"));
}

// Three frames of 30 atoms, which other_readers.py had MDAnalysis and netCDF's library write.
class Sample : public Trajectories, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!is_hdf5 || reads_netcdf4()) return;
    EXPECT_THAT(reading(name, bytes, 30), fails_with("nccopy"));
    GTEST_SKIP() << "this build lacks netCDF's library";
  }

  std::string name = "water." + GetParam();
  std::string bytes = test::read_file(CUTCP_SOURCE_DIR "/tests/formats/samples/" + name);
  bool is_hdf5 = GetParam() == "hdf5.nc";
};

INSTANTIATE_TEST_SUITE_P(Trajectories, Sample,
                         testing::Values("dcd", "xtc", "trr", "nc", "cdf1.nc", "cdf5.nc",
                                         "hdf5.nc"));

TEST_P(Sample, IsRead) {
  const std::vector<Frame> frames = read_all(name, bytes, 30);
  expect_positions(frames, steps_of(30, 3));
  expect_cell(frames.at(2), steps_of(30, 1)[0].cell());
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(Sample, CutShortGivesItsWholeFramesAndThenAnError) {
  const fs::path pqr = charges(30);
  const fs::path path = folder.write(name, bytes);
  std::array<int, 3> errors_after{};
  int clean_ends = 0;
  for (auto size = std::ssize(bytes) - 1; size >= 0; size -= is_hdf5 ? 2999 : 1) {
    fs::resize_file(path, size);
    FrameReader reader({pqr, path});
    int frames = 0;
    try {
      while (size % 2 == 0 ? reader.next(frame) : reader.skip()) ++frames;
      ++clean_ends;
    } catch (const InputError& error) {
      ++errors_after.at(frames);
      ASSERT_THAT(error.what(),
                  testing::ContainsRegex(fmt::format("^frame {}: .*water", frames + 1)));
      ASSERT_THAT(error.what(),
                  testing::AnyOf(testing::HasSubstr("cut short"), testing::HasSubstr("no frames")));
    }
  }
  // Only NetCDF's count of frames shows a cut between two of them.
  EXPECT_EQ(clean_ends, name.ends_with(".nc") ? 0 : 2);
  EXPECT_TRUE(is_hdf5 || errors_after[2] > 100);
}

// As disks, transfers and crashes do: flipped bits, wild words, zeroed blocks and lost bytes.
std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::array wild{-1, 0, 1 << 30, INT32_MAX, INT32_MIN, 70'000};
  for (unsigned left = 1 + random() % 3; left > 0; --left) {
    const std::size_t place = random() % bytes.size();
    const std::size_t length = std::min<std::size_t>(1 + random() % 64, bytes.size() - place);
    const unsigned kind = random() % 8;
    if (kind < 4) bytes[place] = static_cast<char>(bytes[place] ^ 1 << random() % 8);
    if (kind == 4 || kind == 5)
      bytes.replace(place / 4 * 4, 4, test::bytes_of(wild[random() % wild.size()]));
    if (kind == 6) bytes.replace(place, length, length, '\0');
    if (kind == 7) bytes.erase(place, length);
  }
  return bytes;
}

TEST_P(Sample, DamagedGivesFramesOrAnErrorThatNamesFileAndFrame) {
  std::mt19937 random(1);
  const fs::path pqr = charges(30);
  const int trials = is_hdf5 ? 200 : 1000;
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    FrameReader reader({pqr, folder.write(name, damaged(bytes, random))});
    try {
      while (reader.next(frame)) ASSERT_EQ(frame.atoms.size(), 30U);
    } catch (const InputError& error) {
      ++refused;
      ASSERT_THAT(error.what(), testing::AllOf(testing::StartsWith("frame "), HasSubstr(name)));
    }
  }
  EXPECT_GT(refused, trials / 5);
}

// HDF5 walks through its global heap by the sizes of the objects, and loops for ever on a size of
// 0.
TEST_F(Trajectories, Netcdf4ThatMakesItsLibraryLoopIsRefusedSoon) {
  if (!reads_netcdf4()) GTEST_SKIP() << "this build lacks netCDF's library";
  std::string bytes = test::read_file(CUTCP_SOURCE_DIR "/tests/formats/samples/water.hdf5.nc");
  bytes.replace(bytes.find("GCOL") + 16, 64, 64, '\0');
  const Stopwatch stopwatch;
  EXPECT_THAT(reading("a.nc", bytes, 30), fails_with("the file is damaged"));
  EXPECT_LT(stopwatch.seconds(), 25);
}

// The boxes' points take from 24 to 50 bits. A quotient would be rounded wrongly first on a face.
TEST_F(Trajectories, XtcDecodesEveryPointOfABox) {
  std::mt19937 random(1);
  for (const int side : {249, 4'999, 49'201, 65'533, 65'536, 99'999}) {
    Atoms atoms;
    for (int molecule = 0; molecule < 333; ++molecule) {
      Vec3 position{};
      for (double& x : position) {
        const auto inside = static_cast<int>(random() % side);
        x = std::array{0, inside, side}[random() % 3] / 100.0;
      }
      atoms.insert(atoms.end(), 3, {position});
    }
    const Cell cell = Cell::from_parameters({1000, 1000, 1000}, {90, 90, 90});
    const Atoms read = read_all("a.xtc", benchmark::XtcFrame(atoms, cell).bytes(), 999).at(0).atoms;
    for (std::size_t n = 0; n < atoms.size(); ++n) {
      ASSERT_THAT(read[n].position,
                  testing::Pointwise(testing::DoubleNear(1e-3), atoms[n].position))
          << side << ' ' << n;
    }
  }
}

// Unlike raw floats, these have a length and a box to be checked against.
TEST_F(Trajectories, XtcRefusesPositionsThatDoNotFitTheirHeader) {
  const std::string bytes = test::read_file(CUTCP_SOURCE_DIR "/tests/formats/samples/water.xtc");
  constexpr std::size_t highest_x = 72;
  constexpr std::size_t step_bits = 84;
  for (const auto& [offset, value] :
       {std::pair{highest_x, 2790}, {highest_x, -5}, {step_bits, 8}, {step_bits, 73}}) {
    EXPECT_THAT(reading("a.xtc", std::string(bytes).replace(offset, 4, test::bytes_of(value)), 30),
                fails_with("do not decode"))
        << value;
  }
}

}  // namespace
}  // namespace cutcp
