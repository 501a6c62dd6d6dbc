// Writing PQR files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// What a PQR line holds besides position and charge. The names are words without blanks.
struct AtomLabel {
  std::string_view name;
  std::string_view residue;
  std::int64_t residue_number = 1;
  double radius = 0;  ///< in Å
};

/// Writes coordinates with three decimals and charges with four, always with blanks between
/// fields; gzipped if the name ends in .gz. `label` is called from several threads.
void write_pqr(const std::filesystem::path& path, const Frame& frame,
               const std::function<AtomLabel(std::size_t atom_index)>& label,
               std::string_view remark);

}  // namespace cutcp
