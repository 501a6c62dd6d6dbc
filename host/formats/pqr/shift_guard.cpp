#include "formats/pqr/shift_guard.hpp"

#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

// Serial, name and residue come before a chain or a residue number.
constexpr int leading_labels = 3;

constexpr std::string_view too_few =
    "the line seems cut short, as a whole number like a residue number stands where x would; add "
    "the missing radius or other number, or write x with a decimal point";
constexpr std::string_view too_many =
    "the line seems to have a sixth number, as it has a field more than the others; remove it, or "
    "write x, y, z, charge and radius with decimal points";

// Such as 36, -2, 36A or A1005A.
bool is_residue_number(std::string_view label) {
  if (!label.empty() && is_letter(label.front())) label.remove_prefix(1);
  if (!label.empty() && is_letter(label.back())) label.remove_suffix(1);
  return is_whole_number(label);
}

}  // namespace

void ShiftGuard::add(const AtomRecord& record, std::int64_t line) {
  Layout& layout = layouts_[record.label_count];
  if (!record.may_have_sixth_number) {
    layout.has_right_length = true;
  } else if (layout.first_long == 0) {
    layout.first_long = line;
  }

  const bool others_have_points = record.has_point[1] && record.has_point[2];
  if (record.has_point[0]) {
    layout.confirmed = true;
    drops_points_ |= !others_have_points;
  } else if (record.label_count <= leading_labels || !is_residue_number(record.last_label)) {
    if (layout.first_unnumbered == 0) layout.first_unnumbered = line;
    drops_points_ |= !others_have_points;
  } else if (record.label_count == leading_labels + 1 && record.last_label.size() == 1) {
    if (layout.first_after_digit == 0 && others_have_points) layout.first_after_digit = line;
    layout.confirmed |= !others_have_points;
  } else {
    layout.confirmed = true;
  }
}

std::optional<ShiftGuard::Doubt> ShiftGuard::first_doubt() const {
  std::optional<Doubt> first;
  const auto doubt = [&](std::int64_t line, std::string_view cause) {
    if (line != 0 && (!first || line < first->line)) first = Doubt{line, cause};
  };
  for (int labels = 0; labels <= max_labels; ++labels) {
    // A line that lost a number seems to have one label fewer than its whole neighbours.
    const Layout& layout = layouts_[labels];
    const bool usual = layout.confirmed && !layouts_[labels + 1].confirmed;
    if (!usual) doubt(layout.first_after_digit, too_few);
    if (!usual || !drops_points_) doubt(layout.first_unnumbered, too_few);
    if (layout.has_right_length && !layouts_[labels + 1].has_right_length) {
      doubt(layouts_[labels + 1].first_long, too_many);
    }
  }
  return first;
}

}  // namespace cutcp
