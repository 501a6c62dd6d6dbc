// Gaussian's cube file: two comments, the origin, three axes, the atoms, the values.
#include <fmt/core.h>

#include "formats/text_map_encoder.hpp"

namespace cutcp {
namespace {

constexpr double angstroms_per_bohr = 0.529177210903;

// Ends a line with a position or a step, in Bohr.
std::string in_bohr(const Vec3& vector) {
  return fmt::format(" {:11.6f} {:11.6f} {:11.6f}\n", vector[0] / angstroms_per_bohr,
                     vector[1] / angstroms_per_bohr, vector[2] / angstroms_per_bohr);
}

std::string cube_header(const MapInfo& info, std::size_t atom_count) {
  std::string text;
  for (const std::string& line : info.description()) text += (text.empty() ? "" : "; ") + line;
  text = text.substr(0, 250);  // Readers in C take the title into a buffer of fixed size.
  // Some readers take the order of the values from these words.
  text += "\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z\n";
  text += fmt::format("{:5}{}", atom_count, in_bohr(info.lattice.origin));
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 step{};
    step[axis] = info.lattice.spacing;
    text += fmt::format("{:5}{}", info.lattice.counts[axis], in_bohr(step));
  }
  return text;
}

class CubeEncoder : public TextMapEncoder {
 public:
  using TextMapEncoder::TextMapEncoder;

  void finish() override {
    // VMD and PyMOL load nothing from a file without atoms.
    const Frame placeholder{.atoms = {Atom{.position = info_.lattice.origin}}};
    const Frame* given = info_.options.molecule;
    const Frame& molecule = given != nullptr && !given->atoms.empty() ? *given : placeholder;

    output_.write(cube_header(info_, molecule.atoms.size()));
    write_atoms(molecule);
    write_values(6, info_.lattice.counts[2]);
  }

 private:
  void write_atoms(const Frame& molecule) {
    output_.write_items(
        std::ssize(molecule.atoms), [&](std::int64_t first, std::int64_t end, std::string& text) {
          for (std::int64_t i = first; i < end; ++i) {
            const int element = i < std::ssize(molecule.elements) ? molecule.elements[i] : 0;
            const Atom& atom = molecule.atoms[i];
            text += fmt::format("{:5} {:11.6f}{}", element, atom.charge, in_bohr(atom.position));
          }
        });
  }
};

}  // namespace

std::unique_ptr<MapEncoder> make_cube_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<CubeEncoder>(file, info);
}

}  // namespace cutcp
