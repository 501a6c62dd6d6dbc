// The radii that make a molecule's surface.
#include <algorithm>

#include "cutcp/error.hpp"
#include "cutcp/pb.hpp"

namespace cutcp {
namespace {

// Van der Waals radii in Å, by atomic number: A. Bondi, J. Phys. Chem. 68, 441 (1964), and for the
// main-group elements that he lacks, M. Mantina and others, J. Phys. Chem. A 113, 5806 (2009).
constexpr auto bondi_radii = std::to_array<std::pair<int, double>>(
    {{0, 0},     {1, 1.20},  {2, 1.40},  {3, 1.82},  {4, 1.53},  {5, 1.92},  {6, 1.70},
     {7, 1.55},  {8, 1.52},  {9, 1.47},  {10, 1.54}, {11, 2.27}, {12, 1.73}, {13, 1.84},
     {14, 2.10}, {15, 1.80}, {16, 1.80}, {17, 1.75}, {18, 1.88}, {19, 2.75}, {20, 2.31},
     {28, 1.63}, {29, 1.40}, {30, 1.39}, {31, 1.87}, {33, 1.85}, {34, 1.90}, {35, 1.85},
     {36, 2.02}, {37, 3.03}, {38, 2.49}, {46, 1.63}, {47, 1.72}, {48, 1.58}, {53, 1.98},
     {54, 2.16}, {55, 3.43}, {56, 2.68}, {78, 1.72}, {79, 1.66}, {80, 1.55}, {82, 2.02}});
constexpr double radius_of_other_elements = 2;

bool are_all_equal(const auto& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

}  // namespace

// Writers that have no radii give every atom 0, or 1.
bool has_own_radii(const Frame& frame) {
  const std::vector<double>& radii = frame.radii;
  return !radii.empty() && (!are_all_equal(radii) ||
                            (radii[0] != 0 && (radii[0] != 1 || are_all_equal(frame.elements))));
}

std::vector<double> radii_of(const Frame& frame) {
  if (has_own_radii(frame)) return frame.radii;
  // Virtual sites and Drude particles have no element either, but they come with hydrogens.
  const auto unknown = static_cast<std::size_t>(std::ranges::count(frame.elements, 0));
  if (frame.elements.size() != frame.atoms.size() ||
      (4 * unknown > frame.atoms.size() && std::ranges::count(frame.elements, 1) == 0)) {
    throw InputError(
        "`potential` pb needs radii, but the input has none, and no elements to look them up by, "
        "as with coarse-grained beads; give a PQR file with radii");
  }
  std::vector<double> radii;
  radii.reserve(frame.elements.size());
  for (const int element : frame.elements) {
    const auto found = std::ranges::find(bondi_radii, element, &std::pair<int, double>::first);
    radii.push_back(found == bondi_radii.end() ? radius_of_other_elements : found->second);
  }
  return radii;
}

}  // namespace cutcp
