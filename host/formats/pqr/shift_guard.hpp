// Finds lines that would be read with their fields shifted by one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/pqr/record.hpp"

namespace cutcp {

/// A line that has lost a number still ends in five if it has a residue number, which then passes
/// for x. These two have the same number of fields:
///
///     ATOM 1 N ALA   7  11.104  6.134  2.450  0.034            no radius
///     ATOM 1 N ALA      11.104  6.134  2.450  0.034  1.908     no residue number
///
/// So an x without a decimal point is in doubt until the line or the rest of the file clears it.
///
/// A line that has gained a number shifts the other way, if what was x passes for a residue number:
///
///     ATOM 1 N ALA 7    11 104  6.134  2.450  0.034  1.908     a blank for the decimal point
///     ATOM 1 N ALA 7 11    104  6.134  2.450  0.034  1.908     chain 7, residue 11
///
/// Such a line is in doubt if the file's other lines have one field fewer.
class ShiftGuard {
 public:
  struct Doubt {
    std::int64_t line;
    std::string_view cause;
  };

  void add(const AtomRecord& record, std::int64_t line);

  /// The first line that is still in doubt.
  std::optional<Doubt> first_doubt() const;

 private:
  /// What is known of the lines with one number of labels. Line numbers are 0 for none.
  struct Layout {
    bool confirmed = false;              ///< by a line whose x is beyond doubt
    std::int64_t first_unnumbered = 0;   ///< a whole x with no residue number before it
    std::int64_t first_after_digit = 0;  ///< a whole x after a digit, which may name a chain
    std::int64_t first_long = 0;         ///< perhaps with a sixth number
    bool has_right_length = false;       ///< some line cannot have one
  };

  std::array<Layout, max_labels + 2> layouts_{};
  bool drops_points_ = false;  ///< some y or z is written as a whole number
};

}  // namespace cutcp
