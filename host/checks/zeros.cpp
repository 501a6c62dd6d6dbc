// Results that are zero everywhere.
#include <algorithm>

#include "cutcp/checks.hpp"
#include "cutcp/internal/warnings.hpp"

namespace cutcp {
namespace {

bool has_charges(std::span<const Atom> atoms) {
  return std::ranges::any_of(atoms, [](const Atom& atom) { return atom.charge != 0; });
}

template <class Real>
bool are_all_zero(std::span<const Real> values) {
  // A map may start with many planes of zeros, so a sample comes first.
  for (const std::size_t step : {values.size() / 1021 + 1, std::size_t{1}}) {
    for (std::size_t n = 0; n < values.size(); n += step) {
      if (values[n] != 0) return false;
    }
  }
  return true;
}

}  // namespace

std::string no_charge_warning(std::span<const Atom> atoms) {
  if (atoms.empty() || has_charges(atoms)) return {};
  return "all charges are zero, so the potential is zero everywhere";
}

std::string zero_map_warning(const Values& values, std::span<const Atom> atoms) {
  const bool is_zero = std::visit([](auto all) { return are_all_zero(all); }, values);
  if (!is_zero || !has_charges(atoms)) return {};
  return "the map is zero everywhere, as when each point is within `exclusion` of an atom or too "
         "far from all; "
         "check `origin` and `padding`";
}

}  // namespace cutcp
