// An array as points.cl reads it: of reals, and of integers of the same size.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "cutcp/map.hpp"

namespace cutcp {

class Words {
 public:
  /// All are 0 at first.
  Words(Precision precision, std::size_t count)
      : single_(precision == Precision::float32), bytes_(count * value_size(precision)) {}

  std::span<const std::byte> bytes() const { return bytes_; }

  void set_real(std::size_t index, double value) {
    single_ ? store(index, static_cast<float>(value)) : store(index, value);
  }

  void set_integer(std::size_t index, std::int64_t value) {
    single_ ? store(index, static_cast<std::int32_t>(value)) : store(index, value);
  }

  /// A share of a turn, from -1/2 to 1/2, where the whole range of a word is one turn.
  void set_turns(std::size_t index, double share) {
    const std::uint64_t bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(share * 0x1p63))
                               << 1;
    single_ ? store(index, static_cast<std::uint32_t>((bits + 0x80000000) >> 32))
            : store(index, bits);
  }

  /// Six words: a position rounded, and what the rounding lost.
  void set_position(std::size_t index, const Vec3& position) {
    for (int axis = 0; axis < 3; ++axis) {
      // A float holds any multiple of 1/2 within the limits of positions and their images.
      const double high = single_ ? std::rint(2 * position[axis]) / 2 : position[axis];
      set_real(index + axis, high);
      set_real(index + 3 + axis, position[axis] - high);
    }
  }

 private:
  template <class Word>
  void store(std::size_t index, Word word) {
    std::memcpy(&bytes_[index * sizeof word], &word, sizeof word);
  }

  bool single_;
  std::vector<std::byte> bytes_;
};

}  // namespace cutcp
