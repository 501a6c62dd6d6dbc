#include "formats/map_encoder.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace cutcp {

std::string describe_units(const Units& units) {
  std::string text = units.unit == Unit::e_per_angstrom ? "e/Angstrom" : units.symbol();
  if (units.unit == Unit::kt_per_e) text += fmt::format(" at {:g} K", units.temperature);
  if (units.dielectric != 1) text += fmt::format(", dielectric {:g}", units.dielectric);
  return text;
}

std::vector<std::string> MapInfo::description() const {
  constexpr std::size_t width = 76;
  std::vector<std::string> lines{"cutcp " + options.quantity};
  if (options.units) {
    // A long quantity must not push the unit off the line.
    const std::string unit = " in " + describe_units(*options.units);
    lines[0] = lines[0].substr(0, width - unit.size()) + unit;
  }
  if (options.settings) {
    lines.push_back(fmt::format("cutoff {:g}, exclusion {:g}, spacing {:g} Angstrom",
                                options.settings->cutoff, options.settings->exclusion,
                                lattice.spacing));
  }
  if (!options.remark.empty()) lines.push_back(options.remark);
  if (!options.source.empty()) {
    // The end of a long path says more than its start.
    const std::size_t excess = std::max(options.source.size(), width - 8) - (width - 8);
    lines.push_back((excess > 0 ? "from ..." : "from ") + options.source.substr(excess));
  }
  for (std::string& line : lines) line = safe_ascii(line, width);
  return lines;
}

}  // namespace cutcp
