#include <gmock/gmock.h>

#include "common/files.hpp"
#include "cutcp/trajectory.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

using test::fails_with;
using testing::IsEmpty;

// An atom is its labels, and then perhaps a slash and the words after its radius.
std::string lines_for(const std::string& atoms) {
  std::string text;
  for (std::string atom : split_list(atoms)) {
    if (atom != "TER" && atom != "END") {
      atom.replace(std::min(atom.find('/'), atom.size()), 1, " 1.0 2.0 3.0 0.5 1.5 ");
      text += "ATOM 1 ";
    }
    text += atom + '\n';
  }
  return text;
}

class Residues : public testing::Test {
 protected:
  // A digit for each atom, with a blank after each model.
  std::string residues_in(const std::string& text) {
    warnings.clear();
    FrameReader reader({folder.write("in.pqr", text)}, options);
    std::string digits;
    for (Frame frame; reader.next(frame);) {
      if (!digits.empty()) digits += ' ';
      for (const AtomPlace& place : reader.places()) digits += std::to_string(place.residue);
    }
    return digits;
  }

  test::TempFolder folder;
  std::vector<std::string> warnings;
  PqrOptions options{.warn = [this](const std::string& text) { warnings.push_back(text); },
                     .with_residues = true};
};

TEST_F(Residues, DifferByLabelsSegmentOrTerButNotByElement) {
  for (const auto& [atoms, residues] : std::vector<std::pair<std::string, std::string>>{
           {"N ALA A 1, CA ALA A 1, N ALA B 1, N ALA B 1A, N GLY B 1A", "11234"},
           {"C1 LIG 1, N1 LIG 1, TER, C1 LIG 1, N1 LIG 1", "1122"},
           {"C1 LIG 1/LIGA, N1 LIG 1/LIGA, C1 LIG 1/LIGB, N1 LIG 1/LIGB", "1122"},
           {"C1 LIG 1/LIGA, N1 LIG 1/LIGB", "12"},
           {"C1 LIG 1/P1 C, N1 LIG 1/P1 N, C1 LIG 1/P2 C, N1 LIG 1/P2 N", "1122"},
           {"C1 LIG 1/B, N1 LIG 1/B, C1 LIG 1/C, N1 LIG 1/C", "1122"},
           {"C1 LIG 1, N1 LIG 1, C1 LIG 1/LIGB, N1 LIG 1/LIGB", "1122"},
           {"ZN ZN 1/ZNA, ZN ZN 1/ZNB, ZN ZN 1/ZN1, ZN ZN 1/ZN2", "1234"},
           {"C UNL 1/C, C UNL 1/C, O UNL 1/O1-, C UNL 1/C, 1H UNL 1/H, H2 UNL 1/H", "111111"},
           {"X1 UNL 1/C, X2 UNL 1/N, X3 UNL 1/Cl", "111"},
           {"C1 UNL 1/ca, C2 UNL 1/c3, O1 UNL 1/OA, H1 UNL 1/HD", "1111"},
           {"O HOH 1/O, H1 HOH 1/H, H2 HOH 1/H, M HOH 1/EP, O HOH 2/O", "11112"},
           // Numbers that wrap, and chains without names.
           {"O HOH 1, H HOH 1, O HOH 2, H HOH 2, O HOH 1, H HOH 1", "112233"},
           {"N ALA 5, CA ALA 5, N GLY 6, N ALA 5, CA ALA 5, OXT ALA 5", "112333"},
           {"O HOH 1, O HOH 2, END, O HOH 2, O HOH 1", "12 12"},
       }) {
    EXPECT_EQ(residues_in(lines_for(atoms)), residues) << atoms;
    EXPECT_THAT(warnings, IsEmpty()) << atoms;
  }
}

TEST_F(Residues, AreWholeWhereTheAtomsNameTouchesTheirs) {
  EXPECT_EQ(residues_in("ATOM      1  CG AASN A   1       1.000   2.000   3.000  0.5000 1.5000\n"
                        "ATOM      2 HD21AASN A   1       1.000   2.000   3.000  0.5000 1.5000\n"
                        "ATOM      3  OH2TIP3     2       1.000   2.000   3.000  0.5000 1.5000\n"
                        "ATOM      4  H1 TIP3     2       1.000   2.000   3.000  0.5000 1.5000\n"),
            "1122");
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Residues, TakeInAtomsThatComeLater) {
  const std::string model = lines_for("O HOH 1, O HOH 2, H1 HOH 1, H1 HOH 2, H2 HOH 1, END");
  EXPECT_EQ(residues_in(model + model), "12121 12121");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(residues_in(lines_for("O HOH 1/HETA, O HOH 1/HETB, H HOH 1/HETA, H HOH 1/HETB")),
            "1212");
  options.skip_residues = {"NA"};
  EXPECT_EQ(residues_in(lines_for("NA NA 1/Na, O HOH 2/O, NA NA 3/Na, H HOH 2/H")), "22");
}

TEST_F(Residues, InDoubtAreAnError) {
  const auto reading = [&](const char* atoms) {
    return [=, this] { residues_in(lines_for(atoms)); };
  };
  EXPECT_THAT(reading("O HOH 1, H HOH 1, NA NA 2, H HOH 1"), fails_with(":4: this atom has"));
  EXPECT_THAT(reading("C UNL 1, C UNL 1, NA NA 2, C UNL 1, H UNL 1"),
              fails_with("atom names would repeat"));
  EXPECT_THAT(reading("O HOH 1, TER, H1 HOH 1"), fails_with("a TER stands between them"));
}

}  // namespace
}  // namespace cutcp
