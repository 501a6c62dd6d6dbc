#include "formats/topology/topology_file.hpp"

#include <fmt/core.h>

#include "cutcp/internal/steps.hpp"
#include "formats/pqr/record.hpp"

namespace cutcp {

std::vector<Model> read_models(const std::filesystem::path& path, FileKind kind) {
  std::vector<Model> models;
  if (kind == FileKind::tpr) {
    models.push_back(read_tpr(path));
  } else if (LineReader lines(path); kind == FileKind::mol2) {
    models = read_mol2(lines);
  } else {
    models.push_back(kind == FileKind::psf ? read_psf(lines) : read_prmtop(lines));
  }
  try {
    for (const Model& model : models) model.topology.validate();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: the file is damaged: {}", path.string(), error.what()));
  }
  return models;
}

// Repartitioning makes hydrogens weigh up to 4, and takes that from their partners.
std::uint8_t element_by_mass(std::string_view name, std::string_view residue, double mass) {
  if (mass < 0.9) return 0;
  const std::uint8_t element = guess_element({.name = name, .residue = residue});
  if (mass < 4.1 && element != 2) return element == 1 || mass < 2.1 ? 1 : element;
  return element == 1 || mass > 2.7 * element + 8 ? 0 : element;
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (std::size_t end = 0; end < line.size(); ++end) {
    const std::size_t start = end;
    while (end < line.size() && !is_blank(line[end])) ++end;
    if (end > start) words.push_back(line.substr(start, end - start));
  }
}

void fail_at(const LineReader& lines, std::string_view cause) {
  throw InputError(lines.at_line(lines.number(), cause));
}

std::string_view next_line(LineReader& lines) {
  std::string_view line;
  if (!lines.next(line)) fail_at(lines, "the file is cut short");
  return line;
}

}  // namespace cutcp
