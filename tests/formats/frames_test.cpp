#include <fmt/core.h>
#include <gmock/gmock.h>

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
  for (const char* name : {"run.dcd.xz", "run.lammpstrj"}) {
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
  EXPECT_THAT(opening({pqr, dcd, pqr}), fails_with("all PQR files"));
}

TEST_F(Frames, FilesOfOtherFormatsAreNamedWithTheWayToUseThem) {
  const fs::path dcd = folder.write("run.dcd", "");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a.cif", "is an mmCIF .*pdb2pqr"},
      {"a.SDF.gz", "is an SDF .*obabel"},
      {"a.pdbqt", "is a PDBQT .*MDAnalysis"},
      {"a.h5md", "is an H5MD .*MDAnalysis"}};
  for (const auto& [name, advice] : cases) {
    const fs::path path = folder.write(name, model(3));
    const auto refused = testing::ThrowsMessage<InputError>(testing::ContainsRegex(advice));
    EXPECT_THAT([&] { read_pqr(path); }, refused);
    EXPECT_THAT([&] { const FrameReader reader({path, dcd}); }, refused);
    EXPECT_THAT(
        [&] {
          const FrameReader reader({folder.write("a.pqr", model(3)), path});
        },
        refused);
    EXPECT_EQ(read_pqr(path, {.assume_pqr = true}).size(), 3U);
  }
  EXPECT_THAT([&] { read_pqr(dcd); }, fails_with("holds no charges"));
}

}  // namespace
}  // namespace cutcp
