#include "cutcp/points_file.hpp"

#include <gmock/gmock.h>

#include "common/files.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

class PointsFile : public testing::Test {
 protected:
  std::vector<Vec3> points_in(const std::string& text, const std::string& name = "points.csv") {
    return read_points_file(folder.write(name, text), options);
  }

  auto reading(const std::string& text) {
    return [=, this] { points_in(text); };
  }

  void expect_1_2_3_times(double unit, const std::string& text) {
    EXPECT_THAT(points_in(text), ElementsAre(Vec3{unit, 2 * unit, 3 * unit})) << text;
  }

  TempFolder folder;
  PointsFileOptions options;
};

using TextsAndWords = std::vector<std::pair<std::string, std::string>>;

constexpr double bohr = 0.529177210903;

TEST_F(PointsFile, ReadsAsPeopleSaveIt) {
  for (const char* text : {
           "1.5,-2,3\n4,5,6e1\n",
           "1.5, -2, 3\r\n\r\n4, 5, 60,",
           "  1.5   -2\t3\n# a comment\n4 5 +60\n",
           "1,5;-2;3\n;;\n4;5;60\n",
           "1,5\t−2\t3\n4\t5\t60\n",
           "\xEF\xBB\xBFx,y,z\n1.5,-2,3\n4,5,60\n",
           "\"X (Å)\",\"Y (Å)\",\"Z (Å)\"\n\"1,5\",-2,3\n4,5,60\n",
           "name;z;y;x;x_error\nC alpha;3;-2;1,5;\n;60;5;4;0,1\n",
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
           "# Data: x, y, z of a site on Au\n1.5 -2 3\n4 5 60\n",
           ",0,1,2\n0,1.5,-2,3\n1,4,5,60\n",
           "\t0\t1\t2\n0\t1.5\t-2\t3\n1\t4\t5\t60\n",
           "2\n\nC 1.5 -2 3\nAu 4 5 60\n\n",
           "  2\r\n1 2 3\r\nO1 1.5-2.0 3 -0.8\r\nH 4 5 60 0.4\r\n",
           "2\nProperties=species:S:1:pos:R:3:q:R:1 pbc=\"F F F\"\nC 1.5 -2 3 0\nC 4 5 60 0\n",
           "Surface of 2 chains, 2024-01-05 12:30\n\n1.5,-2,3\n4,5,60\n",
           "Run 3 of 4 at 300 K\nx,y,z\n1.5,-2,3 # first\n4,5,60\n",
           "x,y,z,field_x,field_y,field_z\n1.5,-2,3,9,9,9\n# 7,7,7,7,7,7\n4,5,60,9,9,9\n",
           "site_z,site_y,site_x\n3,-2,1.5\n60,5,4\n",
           "1.5 -2 3\n#7 7 7\n\t4\t5\t\t60\n",
           "2\n# in angstroms\n1.5 -2 3\n4 5 60\n",
       }) {
    EXPECT_THAT(points_in(text), ElementsAre(Vec3{1.5, -2, 3}, Vec3{4, 5, 60})) << text;
  }
}

TEST_F(PointsFile, ReadsMsmsVerticesWithOrWithoutTheirHeader) {
  const std::string header = "# MSMS\n#vertex #sphere density probe_r\n 1 1 1.00 1.50\n";
  for (const std::string row : {"1.000 2.000 3.000 0.600 0.800 0.000 0 1 2\n",
                                "1.000 2.000 3.000-1.000 0.000 0.000 -3 1 1 N_ALA_1\n"}) {
    expect_1_2_3_times(1, row);
    expect_1_2_3_times(1, header + row);
  }
}

TEST_F(PointsFile, ReadsNumbersThatTouch) {
  EXPECT_THAT(points_in("-120.000-150.000-160.000\n1120.0001150.000  16.000\n1.5E-01-2.5E-01 3\n"),
              ElementsAre(Vec3{-120, -150, -160}, Vec3{1120, 1150, 16}, Vec3{0.15, -0.25, 3}));
}

TEST_F(PointsFile, TakesAtomicNumbersInAFileNamedXyz) {
  const std::string text = "1\nwater\n8 1 2 3\n";
  EXPECT_THAT(points_in(text, "a.XYZ"), ElementsAre(Vec3{1, 2, 3}));
  EXPECT_THAT(reading(text), fails_with("add a header"));
}

TEST_F(PointsFile, HonoursAStatedUnit) {
  for (const auto& [text, unit] : std::vector<std::pair<std::string, double>>{
           {"x(a.u.) y(a.u.) z(a.u.)\n1 2 3\n", bohr},
           {"x (nm),y (nm),z (nm),V (a.u.)\n1,2,3,4\n", 10},
           {"pos_z_nm;pos_y_nm;pos_x_nm\n3;2;1\n", 10},
           {"x,y,z\nnm,nm,nm\n1,2,3\n", 10},
           {"id,x,y,z,q\n,[nm],[nm],[nm],e\n7,1,2,3,4\n", 10},
           {"x（nm）,y（nm）,z（nm）\n1,2,3\n", 10},
           {"x/pm,y/pm,z/pm\n1,2,3\n", 0.01},
           {"x,y,z\n\xC5,\xC5,\xC5\n1,2,3\n", 1},
       }) {
    expect_1_2_3_times(unit, text);
  }
}

TEST_F(PointsFile, TheCallersUnitComesFirst) {
  options.at_units = LengthUnit::bohr;
  for (const char* text : {"1\n1 2 3\n", "# spacing 0.1 nm\n1 2 3\n", "x_au y_au z_au\n1 2 3\n"}) {
    expect_1_2_3_times(bohr, text);
  }
  EXPECT_THAT(reading("x,y,z\nnm,nm,nm\n1,2,3\n"), fails_with(":2: the columns are in nm"));
  options.at_units = LengthUnit::nanometer;
  expect_1_2_3_times(10, "1 2 3\n");
  EXPECT_THAT(reading("1 2 2e5\n"), fails_with("within"));
}

TEST_F(PointsFile, AsksForAUnitThatIsInDoubt) {
  for (const char* text :
       {"# x y z in bohr\n1 2 3\n", "# All coordinates are in atomic units\n1 2 3\n",
        "1\nunits=bohrs\nH 1 2 3\n", "Units: nanometres\nx,y,z\n1,2,3\n", "# AU\n1 2 3\n",
        "# spacing 0.1 nm\n1 2 3\n", "# converted from bohr to angstrom\n1 2 3\n",
        "1 2 3\n# bohr\n", "# units: nm\nx (Å),y (Å),z (Å)\n1,2,3\n", "x y z au\n1 2 3 4\n",
        "x,y,z,unit\n1,2,3,nm\n", "1\n1 2 3\n"}) {
    options.at_units.reset();
    EXPECT_THAT(reading(text), fails_with("`at_units`")) << text;
    options.at_units = LengthUnit::angstrom;
    expect_1_2_3_times(1, text);
  }
}

TEST_F(PointsFile, RefusesWhatMightBeAPointOrSomethingElse) {
  for (const auto& [text, cause] : TextsAndWords{
           {"atom,Z,x,y,z\nO,8,1.5,2.5,3.5\n", ":1: both 'Z' and 'z'"},
           {"site,x,y,z\n#1,1,2,3\nA,4,5,6\n", ":2: this is either a comment or a point"},
           {"id,x,y,z,q\n1,1.5,2.5,3.5,0.5\n1.5,2.5,3.5,0.5\n", ":3: the row has 4 cells"},
           {"x,y,z\n\"1,234\",2.5,3.5\n", ":2: a comma may mark either thousands or decimals"},
           {"1,234;2.5;3\n", ":1: a comma may mark"},
           {"name,x,y,z\na,5,0,0\nTotal,5,0,0\n", ":3: the row 'Total'"},
           {"0,1,2\n5.0,0.0,0.0\n", ":1: this is either a point or the header of pandas"},
           {"1\n\nC 1 2 3\n1\n\nC 4 5 6\n", ":4: a second frame"},
           {"\na\tb\tc\n1\t2\t3\n", ":2: this seems to name the columns"},
           {"x (ly),y (ly),z (ly)\n1,2,3\n", ":1: this seems to name the columns"},
           {"# id x y\n1 2 3\n", ":1: this seems to name the columns"},
           {"# Points (z, y, x)\n1 2 3\n", ":1: this seems to name the columns"},
           {"# r theta phi\n1 2 3\n", ":1: this seems to name the columns"},
       }) {
    EXPECT_THAT(reading(text), fails_with(cause)) << text;
  }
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
           {"name,x,y,z\n\"site\none\",1,2,3\nb,4,5,6\n", ":2: a quote is not closed"},
           {"name,x,y,z\nsite 7, 1, 2\n", ":2: the row has 3 cells"},
           {"name\tx\ty\tz\nsite 7\t1\t\t3\n", ":2: y is ''"},
           {"id,x,y\n1,2,3\n", ":1: this seems to name the columns"},
           {"id x y z\n1 2 3\n", ":2: the row has 3 cells, and the header 4"},
           {"x,y,field_z,id\n1,2,3,4\n", ":1: this seems to name the columns"},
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
