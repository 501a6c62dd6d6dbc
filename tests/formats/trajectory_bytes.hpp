// Writers of small trajectories, with the variations that real programs' files have.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp::test {

/// One frame. Zero lengths mean that it has no cell.
struct Step {
  std::vector<Vec3> positions;
  Vec3 lengths{};
  Vec3 angles{90, 90, 90};

  Cell cell() const { return lengths == Vec3{} ? Cell{} : Cell::from_parameters(lengths, angles); }
};
using Steps = std::vector<Step>;

template <class Number>
std::string bytes_of(Number value, std::endian order = std::endian::big) {
  auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

inline std::string words_of(const std::vector<int>& values, std::endian order = std::endian::big) {
  std::string bytes;
  for (const int value : values) bytes += bytes_of(value, order);
  return bytes;
}

template <class Real, class Vectors>
std::string vectors_of(const Vectors& vectors, double scale) {
  std::string bytes;
  for (const Vec3& vector : vectors) {
    for (const double x : vector) bytes += bytes_of(static_cast<Real>(scale * x));
  }
  return bytes;
}

/// Of up to 9 atoms, which are not compressed.
inline std::string xtc_frame(const std::vector<Vec3>& positions, const Cell& cell) {
  const int atoms = static_cast<int>(positions.size());
  return words_of({1995, atoms, 0, 0}) + vectors_of<float>(cell.edges, 0.1) + words_of({atoms}) +
         vectors_of<float>(positions, 0.1);
}

/// With forces too, or with them alone.
template <class Real = float>
std::string trr_frame(const std::vector<Vec3>& positions, const Cell& cell,
                      bool only_forces = false) {
  const std::string box = cell.edges == Cell{}.edges ? "" : vectors_of<Real>(cell.edges, 0.1);
  const std::string forces = vectors_of<Real>(positions, -7);
  const std::string x = only_forces ? "" : vectors_of<Real>(positions, 0.1);
  const auto size = [](const auto& range) { return static_cast<int>(range.size()); };
  return words_of({1993, 13, 12}) + "GMX_trn_file" +
         words_of({0, 0, size(box), 0, 0, 0, 0, size(x), 0, size(forces), size(positions), 0, 0}) +
         std::string(2 * sizeof(Real), '\0') + box + x + forces;
}

struct DcdWriter {
  std::endian order = std::endian::little;
  bool wide_markers = false;
  int version = 24;  ///< 0 for X-PLOR, which has no cells
  bool fourth_dimension = false;
  int fixed_atoms = 0;   ///< the first ones
  int extra_frames = 0;  ///< these three are wrong unless 0
  int extra_title_lines = 0;
  int extra_title_bytes = 0;
  std::vector<std::array<double, 6>> cells;  ///< for each frame, in place of lengths and degrees

  std::string record(const std::string& data, int error = 0) const {
    const int size = static_cast<int>(data.size()) + error;
    const std::string marker =
        wide_markers ? bytes_of<std::int64_t>(size, order) : bytes_of(size, order);
    return marker + data + marker;
  }

  std::string header(int frames, int atoms) const {
    std::vector<int> control(20);
    control[0] = frames + extra_frames;
    control[8] = fixed_atoms;
    control[10] = 1;  // for X-PLOR, half of the time step
    control[11] = fourth_dimension;
    control[19] = version;
    std::vector<int> free_atoms;
    for (int i = fixed_atoms; i < atoms; ++i) free_atoms.push_back(i + 1);
    return record("CORD" + words_of(control, order)) +
           record(bytes_of(2 + extra_title_lines, order) + std::string(160, ' '),
                  extra_title_bytes) +
           record(bytes_of(atoms, order)) +
           (fixed_atoms > 0 ? record(words_of(free_atoms, order)) : "");
  }

  std::string operator()(const Steps& steps) const {
    std::string file =
        header(static_cast<int>(steps.size()), static_cast<int>(steps[0].positions.size()));
    for (std::size_t n = 0; n < steps.size(); ++n) {
      const auto& [positions, lengths, angles] = steps[n];
      const std::array in_degrees{lengths[0], angles[2], lengths[1],
                                  angles[1],  angles[0], lengths[2]};
      std::string cell;
      for (const double x : cells.empty() ? in_degrees : cells[n]) cell += bytes_of(x, order);
      if (version != 0) file += record(cell);
      for (int axis = 0; axis < 3 + fourth_dimension; ++axis) {
        std::string data;
        for (std::size_t i = n == 0 ? 0 : fixed_atoms; i < positions.size(); ++i) {
          data += bytes_of(static_cast<float>(positions[i][axis % 3]), order);
        }
        file += record(data);
      }
    }
    return file;
  }
};

/// In NetCDF's first classic layout.
struct AmberWriter {
  std::string name = "coordinates";
  std::string unit = "angstrom";
  float scale = 1;

  static std::string text(const std::string& value) {
    return words_of({static_cast<int>(value.size())}) + value +
           std::string(-value.size() % 4, '\0');
  }

  std::string header(int frames, int atoms, int start) const {
    const std::string no_attributes = words_of({0, 0});
    const std::string attributes = words_of({12, 2}) + text("units") + words_of({2}) + text(unit) +
                                   text("scale_factor") + words_of({5, 1}) + bytes_of(scale);
    return "CDF\1" + words_of({frames, 10, 3}) + text("frame") + words_of({0}) + text("atom") +
           words_of({atoms}) + text("spatial") + words_of({3}) + no_attributes + words_of({11, 3}) +
           text("cell_lengths") + words_of({2, 0, 2}) + no_attributes + words_of({6, 24, start}) +
           text("cell_angles") + words_of({2, 0, 2}) + no_attributes +
           words_of({6, 24, start + 24}) + text(name) + words_of({3, 0, 1, 2}) + attributes +
           words_of({5, 12 * atoms, start + 48});
  }

  std::string operator()(const Steps& steps) const {
    std::string file =
        header(static_cast<int>(steps.size()), static_cast<int>(steps[0].positions.size()),
               static_cast<int>(header(0, 0, 0).size()));
    for (const auto& [positions, lengths, angles] : steps) {
      file += vectors_of<double>(std::array{lengths, angles}, 1) + vectors_of<float>(positions, 1);
    }
    return file;
  }
};

inline std::string trajectory_bytes(const std::string& extension, const Steps& steps) {
  if (extension == "dcd") return DcdWriter{}(steps);
  if (extension == "nc") return AmberWriter{}(steps);
  std::string file;
  for (const Step& step : steps) {
    file += extension == "xtc" ? xtc_frame(step.positions, step.cell())
                               : trr_frame(step.positions, step.cell());
  }
  return file;
}

}  // namespace cutcp::test
