#include "cutcp/points_file.hpp"

#include <gmock/gmock.h>

#include "common/files.hpp"

namespace cutcp::test {
namespace {

std::vector<Vec3> points_in(const std::string& text) {
  const TempFolder folder;
  return read_points(folder.write("points.csv", text));
}

TEST(PointsFile, ReadsAsPeopleSaveIt) {
  for (const char* text : {
           "1.5,-2,3\n4,5,6e1\n",
           "1.5, -2, 3\r\n\r\n4, 5, 60,",
           "  1.5   -2\t3\n# a comment\n4 5 +60\n",
           "1,5;-2;3\n;;\n4;5;60\n",
           "1,5\t−2\t3\n4\t5\t60\n",
           "\xEF\xBB\xBFx,y,z\n1.5,-2,3\n4,5,60\n",
           "Surface of 2 chains\n\n\"X (Å)\",\"Y (Å)\",\"Z (Å)\"\n\"1,5\",-2,3\n4,5,60\n",
           "name;z;y;x;x_error\nC alpha;3;-2;1,5\n;60;5;4;0,1\n",
           ",x,y,z\n0,1.5,-2,3\n1,4,5,60\n",
           "# z y x\n3 -2 1.5\n60 5 4\n",
           "x (A) y (A) z (A)\n1.5 -2 3\n4 5 60\n",
           "\f\n1.5,-2,3\n4,5,60\n",
           "a\tb\tc\n1.5\t-2\t3\n4\t5\t60\n",
       }) {
    EXPECT_THAT(points_in(text), testing::ElementsAre(Vec3{1.5, -2, 3}, Vec3{4, 5, 60})) << text;
  }
}

TEST(PointsFile, NamesWhatIsWrong) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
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
           {"x (nm),y (nm),z (nm)\n1,2,3\n", "in nm, and must be in Å"},
       }) {
    EXPECT_THAT([text = text] { points_in(text); }, fails_with(cause)) << text;
  }
}

}  // namespace
}  // namespace cutcp::test
