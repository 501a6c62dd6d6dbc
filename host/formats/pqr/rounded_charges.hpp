// GROMACS's `editconf -mead` writes charges with two decimals. That leaves most force fields' water
// with a charge, which over a whole box adds up to volts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/pqr/record.hpp"

namespace cutcp {

/// Whether this is the REMARK of such a file.
bool announces_rounded_charges(std::string_view line);

/// Finds a residue whose charge misses a whole number by no more than that rounding explains.
class RoundingCheck {
 public:
  struct Residue {
    std::string labels;
    std::int64_t line = 0;
    double charge = 0;
    int atoms = 0;
  };

  void add(std::string_view line, const AtomRecord& record, std::int64_t line_number);
  /// Of the atoms since the last call.
  std::optional<Residue> first_rounded();

 private:
  void end_residue();

  Residue residue_;
  std::optional<Residue> rounded_;
};

}  // namespace cutcp
