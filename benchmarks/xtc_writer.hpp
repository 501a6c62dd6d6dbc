// Writes water as a compressed XTC trajectory, as GROMACS packs it: an oxygen's neighbour in full,
// then two short steps. host/formats/trajectory/xtc.cpp draws the format.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cutcp/atoms.hpp>
#include <string>

namespace benchmark {

class XtcFrame {
 public:
  /// The atoms come as O, H, H, and the cell is at most 1,000 Å long.
  XtcFrame(const cutcp::Atoms& atoms, const cutcp::Cell& cell) {
    const auto count = static_cast<std::int32_t>(atoms.size());
    for (const std::int32_t word : {1995, count, 0, 0}) put_word(word);
    for (const cutcp::Vec3& edge : cell.edges) {
      for (const double x : edge) put_float(x / 10);
    }
    put_word(count);
    put_float(10 * points_per_angstrom);
    const cutcp::Extent extent = cutcp::extent_of(atoms);
    const Point low = on_grid(extent.low);
    const Point high = on_grid(extent.high);
    for (const Point& corner : {low, high}) {
      for (const std::int64_t x : corner) put_word(static_cast<std::int32_t>(x));
    }
    put_word(step_bits);
    put_molecules(atoms, low, step(low, high, 1));
    put_word(static_cast<std::int32_t>(packed_.size()));
    bytes_ += packed_ + std::string(-packed_.size() % 4, '\0');
  }

  const std::string& bytes() const { return bytes_; }

 private:
  using Point = std::array<std::int64_t, 3>;
  static constexpr double points_per_angstrom = 100;
  // A step reaches 1.28 Å either way.
  static constexpr int step_bits = 24;
  static constexpr std::int64_t step_side = 256;

  static Point on_grid(const cutcp::Vec3& position) {
    Point point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::llround(position[axis] * points_per_angstrom);
    return point;
  }

  static Point step(const Point& from, const Point& to, std::int64_t plus) {
    return {to[0] - from[0] + plus, to[1] - from[1] + plus, to[2] - from[2] + plus};
  }

  void put_molecules(const cutcp::Atoms& atoms, const Point& low, const Point& sides) {
    const auto point_bits =
        static_cast<int>(std::bit_width<std::uint64_t>(sides[0] * sides[1] * sides[2]));
    for (std::size_t n = 0; n < atoms.size(); n += 3) {
      const Point oxygen = on_grid(atoms[n].position);
      const Point first = on_grid(atoms[n + 1].position);
      put_point(step(low, first, 0), sides, point_bits);
      // The first group says that each has two steps, and that these keep their size.
      put_bits(n == 0 ? 32 + 3 * 2 + 1 : 0, n == 0 ? 6 : 1);
      for (const Point& move : {step(first, oxygen, step_side / 2),
                                step(oxygen, on_grid(atoms[n + 2].position), step_side / 2)}) {
        put_point(move, {step_side, step_side, step_side}, step_bits);
      }
    }
  }

  void put_point(const Point& point, const Point& sides, int bits) {
    const auto number =
        static_cast<std::uint64_t>((point[0] * sides[1] + point[1]) * sides[2] + point[2]);
    for (int done = 0; done < bits; done += 8) put_bits(number >> done, std::min(8, bits - done));
  }

  void put_bits(std::uint64_t value, int count) {
    for (int bit = count - 1; bit >= 0; --bit, ++bits_) {
      if (bits_ % 8 == 0) packed_ += '\0';
      packed_.back() = static_cast<char>(packed_.back() | (value >> bit & 1) << (7 - bits_ % 8));
    }
  }

  void put_word(std::int32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes_ += static_cast<char>(word >> shift);
  }
  void put_float(double value) { put_word(std::bit_cast<std::int32_t>(static_cast<float>(value))); }

  std::string bytes_;
  std::string packed_;
  std::size_t bits_ = 0;
};

}  // namespace benchmark
