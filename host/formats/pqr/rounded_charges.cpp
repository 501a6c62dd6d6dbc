#include "formats/pqr/rounded_charges.hpp"

#include <cmath>
#include <utility>

#include "formats/pqr/labels.hpp"

namespace cutcp {

bool announces_rounded_charges(std::string_view line) {
  return line.find("occupancy in this file hold atomic charges") != std::string_view::npos;
}

void RoundingCheck::add(std::string_view line, const AtomRecord& record, std::int64_t line_number) {
  if (std::string labels = residue_labels(line, record); labels != residue_.labels) {
    end_residue();
    residue_ = {std::move(labels), line_number};
  }
  residue_.charge += record.atom.charge;
  ++residue_.atoms;
}

// A larger fraction is the force field's own, as at the end of a strand of DNA.
void RoundingCheck::end_residue() {
  const double fraction = std::abs(std::remainder(residue_.charge, 1));
  if (!rounded_ && fraction > 1e-6 && fraction < 0.005 * residue_.atoms + 1e-6) rounded_ = residue_;
  residue_ = {};
}

std::optional<RoundingCheck::Residue> RoundingCheck::first_rounded() {
  end_residue();
  return std::exchange(rounded_, {});
}

}  // namespace cutcp
