#include "cutcp/pqr.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>
#include <zlib.h>

#include <cmath>
#include <random>

#include "common/files.hpp"
#include "formats/text/line_reader.hpp"

namespace cutcp {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string good_line =
    "ATOM      1  N   GLY     7      12.500  -3.250   8.125 -0.3000 1.8500\n";
constexpr Atom good_atom{{12.5, -3.25, 8.125}, -0.3};
const std::string other_line = "ATOM 1 NA NA 1 1.0 2.0 3.0 1.0 1.5\n";
constexpr Atom other_atom{{1, 2, 3}, 1};

class Pqr : public testing::Test {
 protected:
  Frame read(const std::string& text, std::optional<int> model = {}) {
    warnings.clear();
    return read_pqr_model(folder.write("in.pqr", text), model, options);
  }

  auto reading(const std::string& text, std::optional<int> model = {}) {
    return [=, this] { read(text, model); };
  }

  std::string gzipped(const std::string& text) {
    gzFile file = gzopen((folder / "packed").string().c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return test::read_file(folder / "packed");
  }

  test::TempFolder folder;
  std::vector<std::string> warnings;
  PqrOptions options{.warn = [this](const std::string& text) { warnings.push_back(text); }};
};

TEST_F(Pqr, ReadsAnyCountOfDigitsToTheNearestDouble) {
  for (std::size_t whole = 0; whole <= 8; ++whole) {
    for (std::size_t decimals = 1; decimals <= 18; ++decimals) {
      const std::string number = std::string("00987654").substr(8 - whole) + '.' +
                                 std::string("123456789876543219").substr(0, decimals);
      const double value = std::stod(number);
      EXPECT_THAT(read(fmt::format("ATOM      1 N GLY 7 {0} -{0} {0} -{0} {0}\n", number)).atoms,
                  ElementsAre(Atom{{value, -value, value}, -value}))
          << number;
    }
  }
}

TEST_F(Pqr, ReadsAnyLabelsAndSpacing) {
  for (const char* line : {
           "HETATM10001  O   HOH     7      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM  A0000  N   GLY     7      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM  *****  N   GLY  ****      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM1000000  N   GLY  27e1      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  N   GLY A1005A     12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  N   GLY 1  36 B    12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  P   POPEE 474      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1 HD21AASN A  -2      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  C.3 LIG     7      12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  N   GLY            12.500  -3.250   8.125 -0.3000 1.8500",
           "ATOM      1  O   GLY     7      12.500  -3.250   8.125 -0.30 1.48 O",
           "ATOM      1  O   GLY     7      12.500  -3.250   8.125 -0.30 1.48  PROA O1-",
           "ATOM      1  NA  ION     7      12.500  -3.250   8.125 -0.30 1.48 NA",
           "ATOM  100000  N   GLY     7      12.500  -3.250   8.125 -0.300 1.850",
           "ATOM\t1\tN\tGLY\t7\t12.5\t-3.25\t8.125\t-0.3\t1.85\t",
           "  atom 1 n gly 7 +1.25e1 -3.25 8.125 -.3 2",
           "ATOM 1 N GLY 7 12.5-3.25 8.125-0.3 1.85",
       }) {
    EXPECT_THAT(read(line).atoms, ElementsAre(good_atom)) << line;
    EXPECT_THAT(read(fmt::format("{0}{1}\n{0}", good_line, line)).atoms,
                ElementsAre(good_atom, good_atom, good_atom))
        << line;
    EXPECT_THAT(warnings, IsEmpty()) << line;
  }
}

TEST_F(Pqr, ReadsNumbersThatTouch) {
  const std::vector<std::pair<const char*, Atom>> cases{
      {"ATOM      1  N   GLY     7     -45.751-100.406-200.500 -0.3000 1.8500",
       {{-45.751, -100.406, -200.5}, -0.3}},
      {"ATOM      1  N   GLY A1007    -110.169-197.3021013.415 -0.3000 1.8500 N",
       {{-110.169, -197.302, 1013.415}, -0.3}},
      {"ATOM  100000  N   GLY     7    1001.0011002.0021003.003 -0.300 1.850",
       {{1001.001, 1002.002, 1003.003}, -0.3}},
      {"ATOM      1  N   GLY     7    -1000.1210000.12   3.000  0.300010.0000",
       {{-1000.12, 10000.12, 3}, 0.3}}};
  for (const auto& [line, atom] : cases) EXPECT_THAT(read(line).atoms, ElementsAre(atom)) << line;
}

TEST_F(Pqr, ReadsAnyLineEndAndGzip) {
  const std::string line = good_line.substr(0, good_line.size() - 1);
  const std::vector<std::string> texts{
      line + "\r\n" + line + "\r\n",  line + "\r" + line + "\r",
      good_line + "\n \n" + line,     "\xEF\xBB\xBF" + good_line + good_line,
      gzipped(good_line + good_line), gzipped(good_line) + gzipped(good_line)};
  for (const std::string& text : texts) {
    EXPECT_THAT(read(text).atoms, ElementsAre(good_atom, good_atom));
  }
}

TEST_F(Pqr, ReadsStandardInput) {
  const int saved = dup(STDIN_FILENO);
  const int file = open(folder.write("in.gz", gzipped(good_line)).string().c_str(), O_RDONLY);
  dup2(file, STDIN_FILENO);
  EXPECT_THAT(read_pqr("-"), ElementsAre(good_atom));
  dup2(saved, STDIN_FILENO);
  close(file);
  close(saved);
}

TEST_F(Pqr, ReadsWholeNumbersWhereTheyCannotBeShiftedFields) {
  for (const std::string& text : std::vector<std::string>{
           "ATOM 1 I ION 1 1 2 3 1 2", "ATOM 1 I ION A 1 1 2.0 3.0 1.0 2.0",
           "ATOM 1 I ION 12 1 2.0 3.0 1.0 2.0", "ATOM 1 I ION 1 1 2.0 3.0 1.0 2.0\n" + good_line,
           "ATOM 1 C A 1 2 3 1 2\nATOM 2 C A 1.5 2 3 1 2"}) {
    EXPECT_EQ(read(text).atoms.at(0), other_atom) << text;
  }
}

TEST_F(Pqr, NeverShiftsFields) {
  const std::string without_residue_number = "ATOM 1 N GLY 12.500 3.250 8.125 0.300 1.850\n";
  const std::string with_chain = "ATOM 1 N GLY 1 7 12.500 3.250 8.125 0.300 1.850\n";
  for (const char* line :
       {"ATOM 2 N GLY 7 12.500 3.250 8.125 0.300", "ATOM 2 N GLY A 7 12.500 3.250 8.125 0.300",
        "ATOM 2 N TIP3 7 12.500 3.250 8.125 0.300 O", "ATOM 2 N GLY 27e1 12.500 3.250 8.125 0.300",
        "ATOM 2 N GLY A7 12.500 3.250 8.125 0.300", "ATOM 2 N GLY 7 1 2 3 1"}) {
    for (const std::string& before : {std::string("REMARK\n"), good_line, with_chain}) {
      EXPECT_THAT(reading(before + line), fails_with("in.pqr:2: the line")) << before << line;
    }
  }
  EXPECT_THAT(reading(without_residue_number + "ATOM 2 N GLY 7 12.500 3.250 8.125 0.300"),
              fails_with("in.pqr:2: the line seems cut short"));
  EXPECT_THAT(reading(with_chain + "ATOM 2 N GLY 1 7 12.500 3.250 8.125 0.300"),
              fails_with("in.pqr:2: the line seems cut short"));
}

TEST_F(Pqr, RefusesAWholeNumberTooMany) {
  for (const char* line :
       {"ATOM 2 N GLY 7 3 0.5 0.5 1.0 2.0 11", "ATOM 2 N GLY 17 14 250 5.000 6.000 0.5 1.5",
        "ATOM 2 N GLY 7 -14 5.000 6.000 0 5 1.5", "ATOM 2 N GLY 7 7 8 9 0.5 1.5 6",
        "ATOM      2  N   GLY     7       4 000  -3.250   8.125 -0.3000 1.8500"}) {
    const auto refused = fails_with(": the line seems to have a sixth number");
    EXPECT_THAT(reading(good_line + line), refused) << line;
    EXPECT_THAT(reading(line + ("\n" + good_line)), refused) << line;
  }
  // Chains may be numbered, on all lines or on some.
  const std::string whole = "ATOM 1 I ION 1 7 1 2 3 1 2\n";
  for (const std::string& rest : {whole, good_line + "ATOM 1 I ION 1 7 1.0 2.0 3.0 1.0 2.0"}) {
    EXPECT_EQ(read(whole + rest).atoms.at(0), other_atom) << rest;
  }
}

TEST_F(Pqr, RefusesALineCutAnywhereBeforeItsRadius) {
  for (const std::string line :
       {"ATOM      2  N   GLY     7      12.500   3.250   8.125  0.3000 ",
        "HETATM10002  N   GLY A   7    -110.169-197.3021013.415 -0.3000 "}) {
    for (std::size_t size = 1; size <= line.size(); ++size) {
      EXPECT_THAT(reading(good_line + line.substr(0, size)), fails_with("in.pqr:2: ")) << size;
    }
  }
}

TEST_F(Pqr, NamesLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ATOM 2 N GLY 7 12,5 3,25 8,125 0,3 1,85", "'1,85' has a comma"},
      {"ATOM 2 N GLY 7 nan 3.25 8.125 0.3 1.85", "x is NaN"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 0.3 NaN", "the radius is NaN"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 -inf 1.85", "the charge is -inf"},
      {"ATOM 2 N GLY 7 1.5 1000000.5 8.125 0.3 1.85", "y is 1000000.5, past the limit"},
      {"ATOM 2 N GLY 7 1.5 3.2x5 8.125 0.3 1.85", "'3.2x5' is not a number"},
      {"ATOM 2 N GLY 7 1.5 ******** 8.125 0.3 1.85", "'********' is not a number"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 −0.3 1.85", "'???0.3' has a character that is not ASCII"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 -0.3", "the last number, -0.3, is negative"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 0.3 1.85 0.5", "'1.5' stands before the last five"},
      {"ATOM 2 N GLY 7 1.5 3.251008.125 0.3 1.85", "the numbers in '3.251008.125' touch"},
      {"ATOM 2 N GLY 7 1.5 3.25 8.125 0.3 1.85" + good_line, "the line has too many fields"},
      {std::string(max_line_length + 1, 'x'), "the line is past the limit"},
      {std::string(4 * max_line_length, 'x'), "the line is past the limit"},
      {std::string("A\0T\0O\0M\0", 8), "a zero byte"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(reading(good_line + line), fails_with("in.pqr:2: " + cause));
  }
}

TEST_F(Pqr, RefusesFilesWithoutAtoms) {
  EXPECT_THAT(reading(""), fails_with("in.pqr: no atoms"));
  EXPECT_THAT(reading("REMARK nothing\nEND\n"), fails_with("in.pqr: no atoms"));
  EXPECT_THAT(reading("MODEL 1\nENDMDL\n" + good_line), fails_with(":1: the model has no atoms"));
  EXPECT_THAT([&] { read_pqr(folder / "absent"); }, fails_with("absent': No such file"));
  EXPECT_THAT([&] { read_pqr(folder.path()); }, fails_with("Is a directory"));
}

TEST_F(Pqr, RefusesDamagedGzip) {
  std::string packed = gzipped(good_line + "END\n");
  EXPECT_THAT(reading(packed.substr(0, packed.size() - 3)), fails_with("gzip data is damaged"));
  packed[packed.size() - 6] ^= 1;  // in the checksum
  EXPECT_THAT(reading(packed), fails_with("gzip data is damaged"));
}

TEST_F(Pqr, NeverDropsWhatFollowsAGzipMember) {
  const std::string member = gzipped(good_line);
  for (const std::string& rest :
       {good_line, "x" + member.substr(1), std::string(member.size(), '\0')}) {
    EXPECT_THAT(reading(member + rest), fails_with("in.pqr: other data follows the gzip data"));
  }
  for (const std::string& rest :
       {member.substr(0, 1), member.substr(0, 20), "\x1Fx" + member.substr(2)}) {
    EXPECT_THAT(reading(member + rest), fails_with("in.pqr: the gzip data is damaged"));
  }
  EXPECT_EQ(read(member + "\n" + gzipped("") + member + "\r\n").atoms.size(), 2U);
}

TEST_F(Pqr, TellsCationsFromAPdbFile) {
  const auto line = [](const char* names, const char* b_factor) {
    return fmt::format("ATOM      1  {}     1       5.000   2.000   2.000  1.00 {}\n", names,
                       b_factor);
  };
  for (const std::string& text :
       {line("K   ION", " 2.00"), line("N   NH4", " 1.85"),
        line("SOD SOD", " 1.36") + line("NA  NA ", " 1.87") + line("K   SLT", " 2.00")}) {
    EXPECT_EQ(read(text).atoms.back().charge, 1) << text;
    EXPECT_THAT(warnings, IsEmpty());
  }
  for (const std::string& text : {line("K   K  ", "20.50"), line("N   GLY", " 0.00"),
                                  line("N   GLY", " 2.00") + line("CA  GLY", " 2.00")}) {
    EXPECT_THAT(reading(text), fails_with("looks like a PDB file")) << text;
  }
}

TEST_F(Pqr, TellsPdbFromPqr) {
  const std::string start = "ATOM      1  N   GLY A   7      12.500  -3.250   8.125";
  const std::string pdb = start + "  1.00 20.50           N\n" + start + "  0.50100.25\n";
  EXPECT_THAT(reading(pdb), fails_with("pdb2pqr"));
  EXPECT_EQ(read(pdb + start + " -0.30  1.85\n").atoms.size(), 3U);
  EXPECT_EQ(read(start + "  0.00  1.85\n").atoms.size(), 1U);
  options.assume_pqr = true;
  EXPECT_EQ(read(pdb).atoms.at(1).charge, 0.5);
}

TEST_F(Pqr, RefusesAPdbFileThatLostItsColumns) {
  const std::string pdb =
      "ATOM 1 N GLY A 7 12.5 3.2 8.1 1.00 20.50 N\nATOM 2 CA GLY A 7 13.5 3.2 8.1 1.00 21.50 C\n";
  EXPECT_THAT(reading(pdb + other_line), fails_with("looks like a PDB file"));
  for (const std::string& text : {pdb + good_line, other_line + other_line}) {
    read(text);
    EXPECT_THAT(warnings, IsEmpty()) << text;
  }
  options.assume_pqr = true;
  read(pdb);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Pqr, NeverSumsModels) {
  const std::vector<std::string> texts{
      "MODEL 1\n" + good_line + "ENDMDL\nMODEL 2\n" + other_line + "ENDMDL\nEND\n",
      "model 1\n" + good_line + "model 2\n" + other_line + "end\n"};
  for (const std::string& text : texts) {
    EXPECT_THAT(read(text).atoms, ElementsAre(good_atom));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("model 1 of 2")));
    EXPECT_THAT(read(text, 2).atoms, ElementsAre(other_atom));
    EXPECT_THAT(reading(text, 3), fails_with("no `model` 3"));
  }
  EXPECT_THAT(reading(good_line, 0), fails_with("`model` must be 1 or more"));
  EXPECT_EQ(read(good_line + "TER\n" + other_line + "END\n").atoms.size(), 2U);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Pqr, AsksWhatToDoWithFilesThatWereJoined) {
  const std::string two_models = "MODEL 1\n" + good_line + "ENDMDL\nMODEL 1\n" + other_line;
  const std::array texts{good_line + "END\n" + other_line, good_line + "END" + other_line,
                         two_models + other_line + "ENDMDL\n"};
  for (const std::string& text : texts) {
    EXPECT_THAT(reading(text), fails_with("as when two files are joined")) << text;
    EXPECT_THAT(read(text, 1).atoms, ElementsAre(good_atom));
    EXPECT_EQ(read(text, 2).atoms.at(0), other_atom);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Pqr, NeverDropsALineThatMayHoldAnAtom) {
  EXPECT_EQ(read("REMARK an atom\nREMARK " + good_line + "#" + good_line + good_line).atoms.size(),
            1U);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(reading(good_line + "ATAM" + good_line.substr(4)),
              fails_with("in.pqr:2: the line seems to hold an atom, but starts with 'ATAM'"));
  EXPECT_THAT(reading("REMARK no newline" + good_line + good_line), fails_with("in.pqr:1: "));
  EXPECT_THAT(reading("MODEL 1\n" + good_line), fails_with("no ENDMDL"));
  read("ATOM 1 C STP 1 1.0 2.0 3.0 0.0 1.5");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("all charges are zero")));
}

TEST_F(Pqr, RefusesChargesThatGromacsRounded) {
  const auto water = [](const std::string& oxygen, const std::string& hydrogen) {
    return "REMARK    The occupancy in this file hold atomic charges\n"
           "ATOM 1 OW SOL 1 1.0 2.0 3.0 " +
           oxygen + " 1.5\nATOM 2 HW1 SOL 1 2.0 2.0 3.0 " + hydrogen +
           " 1.5\nATOM 3 HW2 SOL 1 1.0 3.0 3.0 " + hydrogen +
           " 1.5\nATOM 4 NA NA 2 5.0 5.0 5.0 0.75 1.5\n";
  };
  EXPECT_THAT(reading(water("-0.83", "0.42")), fails_with(":2: `gmx editconf -mead` has rounded"));
  EXPECT_EQ(read(water("-0.82", "0.41")).atoms.size(), 4U);
}

TEST_F(Pqr, ACrystalsCellIsNoPeriodicCell) {
  const auto frame_with = [&](const std::string& group) {
    return read("CRYST1   20.000   20.000   20.000  90.00  90.00  90.00" + group + "\n" +
                good_line);
  };
  for (const char* group : {"", " P 1           1", " P1", " P 1 4", " p 1", "               1"}) {
    EXPECT_TRUE(frame_with(group).cell) << group;
  }
  for (const char* group :
       {" P -1          2", " P 1 21 1      2", " P 21 21 21    4", " C2", " P 1 1 2"}) {
    EXPECT_FALSE(frame_with(group).cell) << group;
    EXPECT_EQ(frame_with(group).why_no_cell, NoCell::crystal) << group;
  }
}

TEST_F(Pqr, SkipsResidues) {
  const std::string numbers = "   1.000   2.000   3.000  0.5000 1.5000\n";
  std::string text = good_line;
  for (const char* labels :
       {"ATOM      2  O   HOH A   8    ", "HETATM10003  OH2 TIP3W1009    ",
        "ATOM      4  OH2TIP3     9    ", "ATOM      5  O  AHOH     9    ",
        "ATOM      6 HH11BHOH     9    ", "ATOM 7 NA NA 10 ", "ATOM      8  O   HOHAA  11    "}) {
    text += labels + numbers;
  }
  options.skip_residues = {"hoh", "TIP3", "Na", "GL"};
  EXPECT_THAT(read(text).atoms, ElementsAre(good_atom));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("names 'GL'")));
  options.skip_residues = {"GLY"};
  EXPECT_THAT(reading(good_line), fails_with("leaves no atoms"));
}

TEST_F(Pqr, ReadsCells) {
  const auto cell = [](const std::string& lengths) {
    return "CRYST1" + lengths + "  90.00  90.00  60.00 P 1           1\n";
  };
  const std::string small = cell("   10.000   20.000   30.000");
  const std::string wide = cell("10000.00020000.00030000.000");
  EXPECT_EQ(read(small + good_line).cell.value().edges,
            Cell::from_parameters({10, 20, 30}, {90, 90, 60}).edges);
  const std::string models = small + good_line + "END\n" + good_line + "END\n" + wide + good_line;
  EXPECT_EQ(read(models, 2).cell.value().edges[0][0], 10);
  EXPECT_EQ(read(models, 3).cell.value().edges[0][0], 10000);

  for (const char* placeholder : {"    0.000    0.000    0.000", "    1.000    1.000    1.000"}) {
    EXPECT_FALSE(read(cell(placeholder) + good_line).cell);
    EXPECT_THAT(warnings, IsEmpty());
  }
  for (const char* damaged : {"   10.000   20.000", "   10.000  -20.000      nan"}) {
    EXPECT_FALSE(read(cell(damaged) + good_line).cell);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("in.pqr:1: CRYST1 is ignored")));
  }
}

TEST_F(Pqr, GuessesElements) {
  std::string text;
  for (const char* names : {"CA ALA", "CA CA", "HG SER", "1HB ALA", "SOD SOD", "Na+ Na+", "NA HEM",
                            "FE HEM", "CL1 LIG", "MW SOL"}) {
    text += fmt::format("ATOM 1 {} 1 1.0 2.0 3.0 0.5 1.5\n", names);
  }
  EXPECT_THAT(read(text + "ATOM 1 SE MSE 1 1.0 2.0 3.0 0.5 1.5 Se").elements,
              ElementsAre(6, 20, 1, 1, 11, 11, 7, 26, 17, 0, 34));
}

// Decimals as a file holds them, with one to four digits before the point.
Atoms random_atoms(unsigned seed, int count) {
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const auto coordinate = [&] {
    const int scale = static_cast<int>(std::pow(10, between(0, 3)));
    const int thousandths = between(-999'999, 9'999'999) / scale;
    return thousandths / 1e3;
  };
  Atoms atoms(count);
  for (Atom& atom : atoms) {
    atom = {{coordinate(), coordinate(), coordinate()}, between(-20'000, 20'000) / 1e4};
  }
  return atoms;
}

TEST_F(Pqr, RandomAtomsSurviveEveryLayout) {
  // The arguments are serial, residue number, x, y, z and charge.
  const std::vector<std::string> layouts{
      "ATOM  {0:5}  CA  ALA A{1:4}    {2:8.3f}{3:8.3f}{4:8.3f}{5:8.4f} 1.9080\n",
      "HETATM{0:5}  O   HOH B{1:4}A   {2:8.3f}{3:8.3f}{4:8.3f} {5:.8f}   1.700  O  \r\n",
      "ATOM  {0:5X}  OH2 TIP3W{1:4}    {2:8.3f}{3:8.3f}{4:8.3f} {5:.4f} 1.520\n",
      "ATOM  {0:5} N    PRO {1:4} {2:8.3f} {3:8.3f} {4:8.3f} {5:7.4f} {1}.5\n",
      "ATOM {0} H5T DC5 {1} {2:.3f} {3:.3f} {4:.3f} {5:.4f} 0.6000\r",
      "ATOM\t{0}\tC\tA\t{2:.4f}\t{3:.4f}\t{4:.4f}\t{5:.6f}\t1.87\t\n",
      "atom {0} c ala {1} {2} {3} {4} {5} 2\n",
      "ATOM  {0} C ALA A {1} {2:+.6e} {3:+.6e} {4:+.6e} {5:+.6E} 1.5\n"};
  for (unsigned seed = 0; seed < 2 * layouts.size(); ++seed) {
    const std::string& layout = layouts[seed % layouts.size()];
    const Atoms atoms = random_atoms(seed, 3000);  // several buffers of text
    std::string text;
    int serial = 99'000;  // so that the columns shift on the way
    for (const auto& [position, charge] : atoms) {
      ++serial;
      text += fmt::format(fmt::runtime(layout), serial, serial % 1200, position[0], position[1],
                          position[2], charge);
    }
    EXPECT_TRUE(read(seed < layouts.size() ? text : gzipped(text)).atoms == atoms) << layout;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Pqr, ReadsBackWhatItWrites) {
  for (const char* name : {"out.pqr", "out.pqr.gz"}) {
    const Frame frame = write_workload("water:75", folder / name);  // several pieces of text
    const Frame copy = read_pqr_model(folder / name, 1, options);
    EXPECT_TRUE(copy.atoms == frame.atoms);
    EXPECT_EQ(copy.cell.value().edges, frame.cell.value().edges);
  }
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(test::read_file(folder / "out.pqr.gz"), testing::StartsWith("\x1F\x8B"));
}

TEST_F(Pqr, MatchesTheTotalsOfFilesFromOtherTools) {
  const std::filesystem::path samples = test::outside_data() / "pqr";
  std::ifstream table(samples / "expected.tsv");
  if (!table) GTEST_SKIP() << samples << " is absent";
  std::string name;
  std::getline(table, name);
  int files = 0;
  std::size_t count = 0;
  for (double net_charge = 0; table >> name >> count >> net_charge; ++files) {
    SCOPED_TRACE(name);
    if (name == "gromacs_mead.pqr") {
      EXPECT_THAT([&] { read_pqr(samples / name); }, fails_with("has rounded the charges"));
      std::getline(table, name);
      continue;
    }
    const Atoms atoms = read_pqr(samples / name);
    EXPECT_EQ(atoms.size(), count);
    for (const Atom& atom : atoms) net_charge -= atom.charge;
    EXPECT_NEAR(net_charge, 0, 1e-9);
    Extent extent;
    for (double& value : extent.low) table >> value;
    for (double& value : extent.high) table >> value;
    EXPECT_EQ(extent_of(atoms).low, extent.low);
    EXPECT_EQ(extent_of(atoms).high, extent.high);
  }
  EXPECT_TRUE(table.eof() && files > 0);
}

}  // namespace
}  // namespace cutcp
