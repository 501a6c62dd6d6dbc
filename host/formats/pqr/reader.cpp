#include "formats/pqr/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "checks/geometry.hpp"
#include "cutcp/checks.hpp"
#include "cutcp/internal/warnings.hpp"
#include "formats/pqr/kept_atoms.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Room that is never touched costs nothing, while growing a vector costs a copy. The cap is for
// files that are large because they hold many models.
std::size_t likely_atoms(std::uintmax_t file_size) {
  constexpr std::uintmax_t short_line = 50;
  return std::min<std::uintmax_t>(file_size / short_line, 1 << 22);
}

// pdb2pqr ends a file with END and no newline, so joining files gives ENDATOM or ENDREMARK.
bool is_glued_to_end(std::string_view text) {
  return starts_with_word(text, "END") && kind_of_record(text.substr(3)) != RecordKind::unknown;
}

// A PDB file that has lost its columns still shows occupancies: none negative, and many exactly 1,
// even on carbon, nitrogen and oxygen.
bool charges_resemble_occupancies(const Frame& frame) {
  std::size_t ones = 0;
  for (std::size_t n = 0; n < frame.atoms.size(); ++n) {
    const double charge = frame.atoms[n].charge;
    if (charge < 0 || charge > 1) return false;
    ones += charge == 1 && frame.elements[n] >= 6 && frame.elements[n] <= 8;
  }
  return ones > 1 && 3 * ones > frame.atoms.size();
}

// The cation of a salt has a charge of 1, which in PDB's columns looks like an occupancy.
bool is_named_as_ion(const AtomRecord& record) {
  constexpr std::array alkali_metals{3, 11, 19, 37, 55};
  const std::string_view residue = leading_letters(record.residue);
  return same_word(residue, "ION") || same_word(residue, leading_letters(record.name)) ||
         std::ranges::count(alkali_metals, guess_element(record)) > 0;
}

bool is_unlikely_radius(double radius) {
  return radius == 0 || radius > 5;
}

// How much an atom with an occupancy shows that its file is PDB, which takes 2 in all. So one atom
// with a likely radius never does.
int signs_of_pdb(const AtomRecord& record) {
  if (is_unlikely_radius(record.radius)) return 2;
  return record.atom.charge == 1 && is_named_as_ion(record) ? 0 : 1;
}

constexpr std::string_view joined_files =
    "more atoms follow an END, as when two files are joined; to sum them all, remove the END, "
    "ENDMDL and MODEL lines between them; to take one part, use `model` in `cutcp map`";
// pdb2pqr reorders the atoms.
constexpr std::string_view add_charges =
    "name the run's topology before it, or for a structure without one add charges with pdb2pqr; "
    "if these are charges, set `assume_pqr`";

}  // namespace

PqrReader::PqrReader(const std::filesystem::path& path, PqrOptions options)
    : lines_(path), options_(std::move(options)) {}

bool PqrReader::read(Frame& frame) {
  std::string_view line = next_atom_line();
  if (line.empty() && model_line_ == 0) return finish_model();
  if (line.empty()) throw InputError(lines_.at_line(model_line_, "the model has no atoms"));

  all_atoms_.clear();
  all_atoms_.reserve(first_read_ ? likely_atoms(lines_.file_size()) : topology_.size());
  topology_ = {};
  locations_ = {};
  pdb_signs_ = 0;
  names_hash_ = 0;
  for (; !line.empty(); line = next_atom_line()) add_atom(line);
  frame.atoms = all_atoms_;
  frame.elements = topology_.elements;
  frame.radii = topology_.radii;
  model_cell_.give_to(frame);
  check_model(frame);
  if (options_.with_residues) join_residues();
  const bool is_first = std::exchange(first_read_, false);
  places_ = kept_atoms(topology_, options_.skip_residues, lines_.name(),
                       is_first ? options_.warn : WarningHandler());
  keep_only(places_, topology_, frame);
  if (const std::string warning = is_first ? no_charge_warning(frame.atoms) : "";
      !warning.empty()) {
    warn(fmt::format("{}: {}", lines_.name(), warning));
  }
  return finish_model();
}

bool PqrReader::skip() {
  while (!next_atom_line().empty()) {
  }
  return finish_model();
}

std::string_view PqrReader::next_atom_line() {
  for (std::string_view line; lines_.next(line);) {
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const std::string_view text = trim(line);
    switch (kind_of_record(text)) {
      case RecordKind::atom:
        if (atom_lines_++ > 0) return line;
        model_cell_ = cell_;
        first_atom_line_ = lines_.number();
        return line;
      case RecordKind::cell:
        read_cell(text);
        break;
      case RecordKind::model:
        if (atom_lines_ > 0) {
          lines_.put_back(line);
          return {};
        }
        model_line_ = lines_.number();
        break;
      case RecordKind::end:
        if (atom_lines_ > 0 || model_line_ != 0) return {};
        break;
      case RecordKind::unknown:
        if (is_glued_to_end(text)) {
          lines_.put_back(line.substr(text.data() - line.data() + 3));
          if (atom_lines_ > 0) return {};
        } else if (resembles_atom(text)) {
          reject_stray_line(text);
        }
        break;
      case RecordKind::chain_end:
        residues_.end_chain();
        [[fallthrough]];
      case RecordKind::other:
        if (hides_atom(text)) reject_stray_line(text);
        if (!rounding_ && announces_rounded_charges(text)) rounding_.emplace();
        break;
    }
  }
  is_cut_short_ = model_line_ != 0 && atom_lines_ > 0;
  return {};
}

bool PqrReader::finish_model() {
  const bool found = atom_lines_ > 0 || model_line_ != 0;
  if (!found && models_ == 0) {
    throw InputError(fmt::format(
        "{}: no atoms; a PQR file has lines that start with ATOM or HETATM", lines_.name()));
  }
  if (models_ == 0) first_model_atoms_ = atom_lines_;
  if (models_ > 0 && atom_lines_ > 0 && joint_line_ == 0 && !is_cut_short_ &&
      (model_line_ == 0 || atom_lines_ != first_model_atoms_)) {
    joint_line_ = first_atom_line_;
  }
  atom_lines_ = 0;
  model_line_ = 0;
  if (found) ++models_;
  return found;
}

void PqrReader::read_cell(std::string_view line) {
  // The atoms are still right. A sum that would need a damaged cell fails for the lack of it.
  cell_ = StatedCell::from_cryst1(line, [&](const std::string& damage) {
    if (!std::exchange(warned_of_cell_, true))
      warn(lines_.at_line(lines_.number(), "CRYST1 is ignored: " + damage));
  });
  // After the atoms it belongs to the next model, and to this one only for want of another.
  if (!model_cell_.cell) model_cell_ = cell_;
}

void PqrReader::reject_stray_line(std::string_view line) const {
  throw InputError(lines_.at_line(
      lines_.number(),
      fmt::format("the line seems to hold an atom, but starts with '{}'; start an atom's line with "
                  "ATOM or HETATM, and any other with REMARK and a space",
                  safe_ascii(line.substr(0, line.find_first_of(" \t")), 12))));
}

void PqrReader::add_atom(std::string_view line) {
  if (atom_lines_ > max_atoms) {
    throw InputError(
        lines_.at_line(lines_.number(), fmt::format("past the limit of {} atoms", max_atoms)));
  }
  AtomRecord record;
  if (const std::optional<std::string> cause = parse_atom(line, record)) {
    throw InputError(lines_.at_line(lines_.number(), *cause));
  }
  shift_guard_.add(record, lines_.number());
  has_unlikely_radius_ = has_unlikely_radius_ || is_unlikely_radius(record.radius);
  if (all_like_pdb_) {
    const std::optional<double> occupancy = pdb_occupancy(line);
    all_like_pdb_ = occupancy.has_value();
    if (occupancy > 0.0) pdb_signs_ += signs_of_pdb(record);
  }
  if (options_.with_residues) residues_.add(line, record, lines_.number());
  if (model_line_ == 0) {
    for (const char c : record.name) names_hash_ = 31 * names_hash_ + c;
    for (const char c : record.residue) names_hash_ = 31 * names_hash_ + c;
  }
  const std::string_view residue = residue_name(line, record);
  const auto is_its_name = [&](const std::string& word) { return same_word(word, residue); };
  if (rounding_ && std::ranges::none_of(options_.skip_residues, is_its_name))
    rounding_->add(line, record, lines_.number());

  std::string labels = residue_labels(line, record);
  if (all_atoms_.empty() || labels != residue_labels_)
    topology_.residue_names.emplace_back(residue);
  residue_labels_ = std::move(labels);
  if (locations_.is_later(line))
    topology_.alternates.push_back(static_cast<std::int32_t>(all_atoms_.size()));
  all_atoms_.push_back(record.atom);
  topology_.charges.push_back(record.atom.charge);
  topology_.radii.push_back(record.radius);
  topology_.elements.push_back(guess_element(record));
  topology_.names.emplace_back(record.name);
  topology_.residues.push_back(static_cast<std::int32_t>(topology_.residue_names.size()) - 1);
}

// Until now, each run of atoms with the same labels has been a residue.
void PqrReader::join_residues() {
  const ResidueFinder::Result found = std::exchange(residues_, {}).finish();
  std::vector<std::string> names(std::ranges::max(found.residue_of_atom));
  for (std::size_t n = 0; n < topology_.size(); ++n) {
    std::string& name = names[found.residue_of_atom[n] - 1];
    if (name.empty()) name = topology_.residue_name(n);
    topology_.residues[n] = found.residue_of_atom[n] - 1;
  }
  topology_.residue_names = std::move(names);
  if (const auto& doubt = found.first_doubt)
    throw InputError(lines_.at_line(doubt->line, doubt->text));
}

void PqrReader::check_charges(const Frame& frame) {
  const bool is_pdb = (all_like_pdb_ && pdb_signs_ >= 2) ||
                      (has_unlikely_radius_ && charges_resemble_occupancies(frame));
  if (is_pdb && !options_.assume_pqr) {
    throw InputError(
        fmt::format("{}: this looks like a PDB file, with occupancy and B-factor where a PQR file "
                    "has charge and radius; {}",
                    lines_.name(), add_charges));
  }
  if (const auto residue = rounding_ ? rounding_->first_rounded() : std::nullopt) {
    throw InputError(lines_.at_line(
        residue->line,
        fmt::format("`gmx editconf -mead` has rounded the charges to two decimals, which leaves "
                    "this residue with {:.2f} e; name the .tpr file in its place",
                    residue->charge)));
  }
}

void PqrReader::check_model(const Frame& frame) {
  check_charges(frame);
  if (is_cut_short_) {
    throw InputError(lines_.at_line(
        model_line_,
        "the model has no ENDMDL, so the file may be cut short; if it is whole, add that line"));
  }
  if (first_read_) first_names_hash_ = names_hash_;
  if (model_line_ == 0 && first_names_hash_ != 0 && names_hash_ != first_names_hash_) {
    throw InputError(lines_.at_line(first_atom_line_, joined_files));
  }
  if (const std::optional<ShiftGuard::Doubt> doubt = shift_guard_.first_doubt()) {
    throw InputError(lines_.at_line(doubt->line, doubt->cause));
  }
  try {
    if (first_read_) check_own_positions(topology_, all_atoms_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", lines_.name(), error.what()));
  }
}

void PqrReader::warn(const std::string& text) const {
  if (options_.warn) options_.warn(text);
}

Frame read_model(PqrReader& reader, std::optional<int> chosen_model, const WarningHandler& warn) {
  const int model = chosen_model.value_or(1);
  if (model < 1) throw InputError(fmt::format("`model` must be 1 or more, not {}", model));
  Frame frame;
  // Reading on to the end counts the models, and is what checks a gzip file's checksum.
  while (reader.models() + 1 == model ? reader.read(frame) : reader.skip()) {
  }

  const std::string& name = reader.lines().name();
  if (reader.models() < model) {
    throw InputError(fmt::format("{}: there is no `model` {}, as the file holds only {}", name,
                                 model, reader.models()));
  }
  if (chosen_model) return frame;
  if (reader.joint_line() != 0) {
    throw InputError(reader.lines().at_line(reader.joint_line(), joined_files));
  }
  if (reader.models() > 1 && warn) {
    warn(fmt::format(
        "{}: using model 1 of {}; `model` picks another, and `cutcp frames` takes them all", name,
        reader.models()));
  }
  return frame;
}

}  // namespace cutcp
