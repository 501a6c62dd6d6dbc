#include "cutcp/points_file.hpp"

#include <gmock/gmock.h>

#include "common/files.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class PointsFile : public testing::Test {
 protected:
  std::vector<Vec3> points_in(const std::string& text, const std::string& name = "points.csv") {
    warnings.clear();
    return read_points_file(folder.write(name, text), options);
  }

  auto reading(const std::string& text) {
    return [=, this] { points_in(text); };
  }

  void expect_1_2_3_times(double unit, const std::string& text) {
    EXPECT_THAT(points_in(text), ElementsAre(Vec3{unit, 2 * unit, 3 * unit})) << text;
  }

  TempFolder folder;
  std::vector<std::string> warnings;
  PointsFileOptions options{.warn = [this](const std::string& text) { warnings.push_back(text); }};
};

using TextsAndWords = std::vector<std::pair<std::string, std::string>>;

constexpr double bohr = 0.529177210903;

TEST_F(PointsFile, TheCallWithOneArgumentHasOneAddress) {
  const auto read = &read_points;
  EXPECT_THAT(read(folder.write("a.txt", "Title\n1 2 3\n")), ElementsAre(Vec3{1, 2, 3}));
}

TEST_F(PointsFile, ReadsAsPeopleSaveIt) {
  for (const char* text : {
           "1.5,-2,3\n4,5,6e1\n",
           "1.5, -2, 3\r\n\r\n4, 5, 60,",
           "  1.5   -2\t3\n# a comment\n4 5 +60\n",
           "1,5;-2;3\n;;\n4;5;60\n",
           "1,5\t−2\t3\n4\t5\t60\n",
           "\xEF\xBB\xBFx,y,z\n1.5,-2,3\n4,5,60\n",
           "\"X (Å)\",\"Y (Å)\",\"Z (Å)\"\n\"1,5\",-2,3\n4,5,60\n",
           "name;z;y;x;x_error\nC alpha;3;-2;1,5\n;60;5;4;0,1\n",
           ",x,y,z\n0,1.5,-2,3\n1,4,5,60\n",
           "# z y x\n3 -2 1.5\n60 5 4\n",
           "x (A) y (A) z (A)\n1.5 -2 3\n4 5 60\n",
           "\f\n1.5,-2,3\n4,5,60\n",
           "1,5\t-2,0\t3\n4\t5\t60\n",
           "1.5D+00 -2.0d0 3D0\n4 5 0.6D+02\n",
           "atom x y z\nC 1.5-2.0 3.0\nN 4 5 60\n",
           "atom x y z\nC 1.5D0 -2D0 3D0\nN 4 5 60\n",
           "pos_z,pos_y,pos_x\n3,-2,1.5\n60,5,4\n",
           "Zcoord,PosY,Position X\n3,-2,1.5\n60,5,4\n",
           "field_x,x_error,z (A),ry,coord.x\n9,9,3,-2,1.5\n9,9,60,5,4\n",
           "# columns: z y x\n3,-2,1.5\n60,5,4\n",
           "# Points (x, y, z)\n1,5;-2;3\n4;5;60\n",
           "# z, y, x\n3 -2 1.5\n60 5 4\n",
           "# Data: x, y, z of a site on Au, at 3 pm\n1.5 -2 3\n4 5 60\n",
           ",0,1,2\n0,1.5,-2,3\n1,4,5,60\n",
           "\t0\t1\t2\n0\t1.5\t-2\t3\n1\t4\t5\t60\n",
           "2\n\nC 1.5 -2 3\nAu 4 5 60\n\n",
           "  2\r\n1 2 3\r\nO1 1.5-2.0 3 -0.8\r\nH 4 5 60 0.4\r\n",
           "2\nProperties=species:S:1:pos:R:3:q:R:1 pbc=\"F F F\"\nC 1.5 -2 3 0\nC 4 5 60 0\n",
           "2\n# in angstroms\n1.5 -2 3\n4 5 60\n",
       }) {
    EXPECT_THAT(points_in(text), ElementsAre(Vec3{1.5, -2, 3}, Vec3{4, 5, 60})) << text;
    EXPECT_THAT(warnings, IsEmpty()) << text;
  }
}

TEST_F(PointsFile, ReadsMsmsVerticesWithOrWithoutTheirHeader) {
  const std::string header = "# MSMS\n#vertex #sphere density probe_r\n 1 1 1.00 1.50\n";
  for (const std::string row : {"1.000 2.000 3.000 0.600 0.800 0.000 0 1 2\n",
                                "1.000 2.000 3.000-1.000 0.000 0.000 -3 1 1 N_ALA_1\n"}) {
    expect_1_2_3_times(1, row);
    expect_1_2_3_times(1, header + row);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(PointsFile, ReadsNumbersThatTouch) {
  EXPECT_THAT(points_in("-120.000-150.000-160.000\n1120.0001150.000  16.000\n1.5E-01-2.5E-01 3\n"),
              ElementsAre(Vec3{-120, -150, -160}, Vec3{1120, 1150, 16}, Vec3{0.15, -0.25, 3}));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(PointsFile, TakesAtomicNumbersInAFileNamedXyz) {
  const std::string text = "1\nwater\n8 1 2 3\n";
  EXPECT_THAT(points_in(text, "a.XYZ"), ElementsAre(Vec3{1, 2, 3}));
  EXPECT_THAT(reading(text), fails_with("add a header"));
}

TEST_F(PointsFile, HonoursAStatedUnit) {
  for (const auto& [text, unit] : std::vector<std::pair<std::string, double>>{
           {"x(a.u.) y(a.u.) z(a.u.)\n1 2 3\n", bohr},
           {"# x y z [Bohr]\n1 2 3\n", bohr},
           {"# x y z in bohr\n1 2 3\n", bohr},
           {"# All coordinates are in atomic units\n1 2 3\n", bohr},
           {"1\nunits=bohrs\nH 1 2 3\n", bohr},
           {"x (nm),y (nm),z (nm),V (a.u.)\n1,2,3,4\n", 10},
           {"pos_z_nm;pos_y_nm;pos_x_nm\n3;2;1\n", 10},
           {"x,y,z\nnm,nm,nm\n1,2,3\n", 10},
           {"id,x,y,z,q\n,[nm],[nm],[nm],e\n7,1,2,3,4\n", 10},
           {"Units: nanometres\nx,y,z\n1,2,3\n", 10},
           {"x（nm）,y（nm）,z（nm）\n1,2,3\n", 10},
           {"x/pm,y/pm,z/pm\n1,2,3\n", 0.01},
           {"x,y,z\n\xC5,\xC5,\xC5\n1,2,3\n", 1},
       }) {
    expect_1_2_3_times(unit, text);
    EXPECT_THAT(warnings, IsEmpty()) << text;
  }
}

TEST_F(PointsFile, TheCallersUnitComesFirst) {
  options.at_units = LengthUnit::bohr;
  for (const char* text : {"1\n1 2 3\n", "# spacing 0.1 nm\n1 2 3\n", "x y z (au)\n1 2 3\n"}) {
    expect_1_2_3_times(bohr, text);
    EXPECT_THAT(warnings, IsEmpty()) << text;
  }
  expect_1_2_3_times(bohr, "x,y,z\nnm,nm,nm\n1,2,3\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(":2: the file says that the points are in nm")));
  options.at_units = LengthUnit::nanometer;
  expect_1_2_3_times(10, "1 2 3\n");
  EXPECT_THAT(reading("1 2 2e5\n"), fails_with("within"));
}

TEST_F(PointsFile, TellsOfWhatItPassesOverOrDoubts) {
  for (const auto& [text, words] : TextsAndWords{
           {"Surface of 2 chains\n\nx,y,z\n1,2,3\n", ":1: 'Surface of 2 chains' is passed over"},
           {"\na\tb\tc\n1\t2\t3\n", ":2: 'a?b?c' is passed over"},
           {"1D66\n1 2 3\n", "'1D66' is passed over"},
           {"2024-01-05 12:30:00\n1 2 3\n", "is passed over"},
           {"* * *\n1 2 3\n", "is passed over"},
           {"1ABC 2XYZ 3DEF\n1 2 3\n", "is passed over"},
           {"# AU\n1 2 3\n", "speaks of bohr"},
           {"Along x axis\n1 2 3\n", "is passed over"},
           {"Grid pos_x pos_y pos_z\n1 2 3\n", "is passed over"},
           {"1\nC 4 5 6\nC 1 2 3\n", ":2: the line is passed over"},
           {"1\n\nC 1 2 3\n1\n\nC 4 5 6\n", ":4: only the first frame"},
           {"# spacing 0.1 nm\n1 2 3\n", ":1: the line speaks of nm, but the points are read in Å"},
           {"# converted from bohr to angstrom\n1 2 3\n", "speaks of bohr"},
           {"1 2 3\n# bohr\n# bohr\n", ":2: the line speaks of bohr"},
           {"# units: nm\nx (Å),y (Å),z (Å)\n1,2,3\n", ":1: the line speaks of nm"},
           {"x y z au\n1 2 3 4\n", "speaks of bohr"},
           {"x,y,z,unit\n1,2,3,nm\n", ":2: the line speaks of nm"},
           {"id,x (m),y (m),z (m)\n7,1,2,3\n", "are in metres, but they are read in Å"},
           {"x (ly),y (ly),z (ly)\n1,2,3\n", "'x (ly)', 'y (ly)' and 'z (ly)' are read as x"},
           {"site_z,site_y,site_x\n3,2,1\n", "'site_x', 'site_y' and 'site_z' are read as x"},
           {"# loop over z, then y, then x\n1 2 3\n", "speaks of axes"},
           {"name,x,y,z\nTotal,1,2,3\n", ":2: the last row is read as a point"},
           {"# id x y\n1 2 3\n", "speaks of axes"},
           {"# r theta phi\n1 2 3\n", "speaks of axes"},
           {"1\n1 2 3\n", "ORCA's lists are in bohr"},
       }) {
    expect_1_2_3_times(1, text);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(words))) << text;
  }
  expect_1_2_3_times(1, "b\nc\nd\ne\nf\ng\nh\n1 2 3\n");
  ASSERT_EQ(warnings.size(), 5U);
  EXPECT_THAT(warnings.back(), HasSubstr("down to line 7"));
}

TEST_F(PointsFile, KeepsARowThatMayBeTheHeaderOfPandas) {
  EXPECT_THAT(points_in("0,1,2\n1.5,2,3\n"), ElementsAre(Vec3{0, 1, 2}, Vec3{1.5, 2, 3}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("pandas")));
}

TEST_F(PointsFile, NeverTakesADamagedRowForATitle) {
  for (const std::string row :
       {"(1, 2, 3)", "[1 2 3]", "1|2|3", "1.0A 2.0A 3.0A", "(1 nm 2 nm 3 nm)", "nan,nan,nan",
        "NA NA NA", "******** 2.000 3.000", "1.02.253.0", "1.5-100-2.5", "1\u00A02\u00A03x",
        "1.2.3.4", "1120.1231150.4561160.7"}) {
    EXPECT_THAT(reading(row + "\n4 5 6\n"), fails_with(":1: ")) << row;
  }
}

TEST_F(PointsFile, NamesWhatIsWrong) {
  for (const auto& [text, cause] : TextsAndWords{
           {"", "no points"},
           {"x,y,z\n", "no points"},
           {"1,2\n", ":1: a row must be x, y and z"},
           {"7,1,2,3\n", "add a header"},
           {"1,5,2,5,3,5\n", "add a header"},
           {"x,y,z\n1,5,2,5,3,5\n", ":2: the row has 6 cells, and the header 3"},
           {"oops,2,3\n4,5,6\n", ":1: x is 'oops'"},
           {"1,2,3\n4,,6\n", ":2: y is ''"},
           {"1,2,3\n4,5,nan\n", ":2: z is 'nan'"},
           {"1,2,3\nx,y,z\n", ":2: x is 'x'"},
           {"x,y,z\n#DIV/0!,2,3\n4,5,6\n", ":2: x is '#DIV/0!'"},
           {"#NAME?;#NAME?;#NAME?\n4;5;6\n", ":1: x is '#NAME?'"},
           {"1\t2\t3\n#N/A\t5\t6\n", ":2: x is '#N/A'"},
           {"1,2,3e9\n", "within"},
           {"x (nm),y (nm),z (A)\n1,2,3\n", ":1: x, y and z must have one unit"},
           {"name,x,y,z\n\"site\none\",1,2,3\nb,4,5,6\n", ":3: a quote is not closed"},
           {"name,x,y,z\nsite 7, 1, 2\n", ":2: z is ''"},
           {"name\tx\ty\tz\nsite 7\t1\t\t3\n", ":2: y is ''"},
           {"id,x,y\n1,2,3\n", ":1: the header has no column z"},
           {"id x y z\n1 2 3\n", ":2: the row has 3 cells, and the header 4"},
           {"x,y,field_z,id\n1,2,3,4\n", "add a header"},
           {"x,y,z\n1\n4,5,6\n", ":2: "},
           {"3\n1 2 3\n4 5 6\n", ":1: the count is 3, but the number of points is 2"},
           {"1\n\nC 1 2 3\nC 4 5 6\n", ":1: the count is 1, but the number of points is 2"},
           {"2\n\nC 1 2 3\nC 4 5\n", ":4: a row of an XYZ file"},
           {"2\n-0.8 1 2 3\n0.4 4 5 6\n", "add a header"},
           {"1\nProperties=species:S:1:velo:R:3:pos:R:3\nC 0 0 0 1 2 3\n", ":2: the Properties"},
           {"2 1 1.0 1.5\n1.0 2.0 3.0 1.0 0.0 0.0 0 1 2\n", "the count is 2"},
           {"1.0 2.0 3.0 1.0 0.0 0.0 0 1 2\n1.0 2.0 3.\n", ":2: a row of an MSMS file"},
           {"1.0 2.0 3.0 4.0 5.0 6.0 7 8 9\n", "add a header"},
       }) {
    EXPECT_THAT(reading(text), fails_with(cause)) << text;
  }
}

}  // namespace
}  // namespace cutcp::test
