// The cell that a file of any format states, which may be a placeholder or damaged.
#pragma once

#include <string_view>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"

namespace cutcp {

struct StatedCell {
  bool present = false;      ///< false also for a placeholder: zeros, or a cube of 1 Å
  std::optional<Cell> cell;  ///< absent also if it is damaged
  NoCell why_none = NoCell::damaged;

  static StatedCell from_edges(const std::array<Vec3, 3>& edges);
  /// The angles are in degrees.
  static StatedCell from_parameters(const Vec3& lengths, const Vec3& angles);
  /// From that line of a PDB or PQR file. `warn` hears what is wrong with it.
  static StatedCell from_cryst1(std::string_view line, const WarningHandler& warn = {});

  void give_to(Frame& frame) const;
};

}  // namespace cutcp
