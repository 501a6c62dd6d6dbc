#include <fmt/core.h>

#include "cutcp/map_file.hpp"
#include "formats/text/bohr.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

// CODATA 2018.
constexpr double volts_per_e_per_angstrom = 14.399645478425668;
constexpr double boltzmann_ev_per_kelvin = 8.617333262145179e-5;
constexpr double kcal_per_mol_per_ev = 23.060547830619026;
constexpr double kj_per_kcal = 4.184;

}  // namespace

// Within these bounds, no potential overflows a float32.
void Units::validate() const {
  require_range("`temperature`", temperature, 0.001, 1e6);
}

double Units::factor() const {
  const double volts = volts_per_e_per_angstrom;
  switch (unit.value_or(Unit::e_per_angstrom)) {
    case Unit::kt_per_e:
      return volts / (boltzmann_ev_per_kelvin * temperature);
    case Unit::volt:
      return volts;
    case Unit::kcal_per_mol_per_e:
      return volts * kcal_per_mol_per_ev;
    case Unit::atomic:
      return angstroms_per_bohr;
    case Unit::kj_per_mol_per_e:
      return volts * kcal_per_mol_per_ev * kj_per_kcal;
    case Unit::millivolt:
      return 1000 * volts;
    case Unit::e_per_angstrom:
      break;
  }
  return 1;
}

double Units::field_factor(FieldUnit field_unit) const {
  // One V/Å is 100 MV/cm.
  if (field_unit == FieldUnit::megavolt_per_centimeter) return 100 * volts_per_e_per_angstrom;
  return unit == Unit::atomic ? factor() * angstroms_per_bohr : factor();
}

std::string Units::symbol() const {
  switch (unit.value_or(Unit::e_per_angstrom)) {
    case Unit::kt_per_e:
      return "kT/e";
    case Unit::volt:
      return "V";
    case Unit::kcal_per_mol_per_e:
      return "kcal/mol/e";
    case Unit::atomic:
      return "au";
    case Unit::kj_per_mol_per_e:
      return "kJ/mol/e";
    case Unit::millivolt:
      return "mV";
    case Unit::e_per_angstrom:
      break;
  }
  return "e/Å";
}

std::string Units::field_symbol(FieldUnit field_unit) const {
  if (field_unit == FieldUnit::megavolt_per_centimeter) return "MV/cm";
  return unit == Unit::atomic ? symbol() : symbol() + " per Å";
}

std::string Units::description() const {
  std::string text =
      unit.value_or(Unit::e_per_angstrom) == Unit::e_per_angstrom ? "e/Angstrom" : symbol();
  if (unit == Unit::kt_per_e) text += fmt::format(" at {:g} K", temperature);
  return text;
}

}  // namespace cutcp
