// The two formats that hold values as text, with z fastest.
#include <fmt/core.h>

#include "formats/maps/encoder.hpp"
#include "formats/text/bohr.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// The first row of such a file needs every plane, so the whole map waits in memory.
class TextMapEncoder : public MapEncoder {
 public:
  TextMapEncoder(OutputFile& file, const MapInfo& info)
      : info_(info), output_(file, info.compression) {
    const auto points = static_cast<double>(info.lattice.points());
    require_host_memory(points * sizeof(float),
                        fmt::format("'{}' (unlike .mrc and .npy, which are written slab by slab)",
                                    file.path().string()));
    // What gzip leaves cannot be known: a map may be nearly all zeros.
    if (info.compression == Compression::none) file.require_room(points * (max_value_width + 1));
    values_.reset(new float[info.lattice.points()]);
  }

  void append(const Slab& slab) override {
    const std::int64_t nx = info_.lattice.counts[0];
    const std::int64_t ny = info_.lattice.counts[1];
    const std::int64_t nz = info_.lattice.counts[2];
    const double factor = info_.factor();
    std::visit(
        [&](auto source) {
          // With y outermost, the cache lines that one x reads serve the next fifteen too.
          parallel_for(ny, [&](std::int64_t j) {
            for (std::int64_t i = 0; i < nx; ++i) {
              float* row = &values_[(i * ny + j) * nz + slab.planes.first];
              for (std::int64_t k = 0; k < slab.planes.count; ++k) {
                row[k] = static_cast<float>(source[(k * ny + j) * nx + i] * factor);
              }
            }
          });
        },
        slab.values);
  }

 protected:
  // Writes all values, `per_line` to a line. Each run of `run_length` values ends its last line.
  void write_values(int per_line, std::int64_t run_length) {
    output_.write_items(info_.lattice.points(),
                        [&](std::int64_t first, std::int64_t end, std::string& text) {
                          text.resize((end - first) * (max_value_width + 1));
                          char* out = text.data();
                          std::int64_t in_run = first % run_length;
                          std::int64_t in_line = in_run % per_line;
                          for (const float value : std::span(&values_[first], end - first)) {
                            out = print_value(out, value);
                            if (++in_run == run_length) in_run = 0;
                            if (++in_line == per_line || in_run == 0) in_line = 0;
                            *out++ = in_line == 0 ? '\n' : ' ';
                          }
                          text.resize(out - text.data());
                        });
  }

  const MapInfo& info_;
  TextOutput output_;

 private:
  std::unique_ptr<float[]> values_;  // in the file's order and unit
};

constexpr std::string_view dx_trailer = R"(attribute "dep" string "positions"
object "regular positions regular connections" class field
component "positions" value 1
component "connections" value 2
component "data" value 3
)";

// OpenDX, as APBS writes it. Viewers match the header word for word: PyMOL crashes on two spaces.
std::string dx_header(const MapInfo& info) {
  const auto& [origin, counts, spacing] = info.lattice;
  std::string text;
  for (const std::string& line : info.description()) text += fmt::format("# {}\n", line);
  return text + fmt::format(
                    "object 1 class gridpositions counts {0} {1} {2}\n"
                    "origin {3} {4} {5}\n"
                    "delta {6} 0 0\n"
                    "delta 0 {6} 0\n"
                    "delta 0 0 {6}\n"
                    "object 2 class gridconnections counts {0} {1} {2}\n"
                    "object 3 class array type double rank 0 items {7} data follows\n",
                    counts[0], counts[1], counts[2], origin[0], origin[1], origin[2], spacing,
                    info.lattice.points());
}

class DxEncoder : public TextMapEncoder {
 public:
  using TextMapEncoder::TextMapEncoder;

  void finish() override {
    output_.write(dx_header(info_));
    write_values(3, info_.lattice.points());
    output_.write(dx_trailer);
  }
};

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

// Gaussian's cube file: two comments, the origin, three axes, the atoms, the values.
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

std::unique_ptr<MapEncoder> make_dx_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<DxEncoder>(file, info);
}

std::unique_ptr<MapEncoder> make_cube_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<CubeEncoder>(file, info);
}

}  // namespace cutcp
