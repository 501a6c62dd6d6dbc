#include "formats/pqr/residues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/pqr/labels.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp {

void ResidueFinder::add(std::string_view line, const AtomRecord& record, std::int64_t line_number) {
  std::string labels = residue_labels(line, record);
  const std::string_view letters = name_letters(record);
  const char initial = letters.empty() ? ' ' : to_upper(letters[0]);
  if (stretch_.names.empty() || labels != stretch_.labels || chain_ != stretch_.chain ||
      record.segment != stretch_.word) {
    end_stretch();
    stretch_ = {.labels = std::move(labels),
                .line = line_number,
                .chain = chain_,
                .word = std::string(record.segment),
                .initial = initial};
  }
  // Segment C looks like carbon until a nitrogen has it too.
  stretch_.word_is_segment |= !may_lack_segment(record) || initial != stretch_.initial;
  stretch_.names.push_back(std::hash<std::string_view>()(record.name));
}

ResidueFinder::Result ResidueFinder::finish() && {
  end_stretch();
  end_run();
  return std::move(result_);
}

void ResidueFinder::end_stretch() {
  if (!run_.names.empty() && stretch_.labels == run_.labels && stretch_.chain == run_.chain &&
      !(stretch_.word_is_segment && run_.word_is_segment)) {
    run_.names.insert(run_.names.end(), stretch_.names.begin(), stretch_.names.end());
    run_.word_is_segment = false;
  } else {
    end_run();
    run_ = std::move(stretch_);
  }
}

void ResidueFinder::end_run() {
  const std::size_t atoms = result_.residue_of_atom.size() + run_.names.size();
  if (!run_.names.empty()) result_.residue_of_atom.resize(atoms, residue_of(run_));
}

std::int32_t ResidueFinder::residue_of(Run& run) {
  const std::size_t first_name = run.names[0];
  std::ranges::sort(run.names);
  // A few atoms may be too few to show that their word is a segment, so both readings are tried.
  const std::string with_segment = run.labels + ' ' + run.word;
  auto found = latest_.find(with_segment);
  if (found == latest_.end()) found = latest_.find(run.labels);

  if (found != latest_.end()) {
    Residue& earlier = found->second;
    std::vector<std::size_t>& names = earlier.sorted_names;
    const bool shares_names = std::ranges::any_of(
        run.names, [&](std::size_t name) { return std::ranges::binary_search(names, name); });
    const bool has_ter = earlier.chain != run.chain;
    if (!shares_names && !has_ter) {
      const auto added = names.insert(names.end(), run.names.begin(), run.names.end());
      std::inplace_merge(names.begin(), added, names.end());
      return earlier.number;
    }
    // Names that repeat within a residue, such as bare elements, prove little.
    const bool is_copy = first_name == earlier.first_name &&
                         (names == run.names || std::ranges::adjacent_find(names) == names.end());
    const bool in_doubt = has_ter ? !shares_names : !is_copy;
    if (in_doubt && !result_.first_doubt) {
      result_.first_doubt = {
          run.line,
          fmt::format("this atom has the residue name and number of line {}, but {}; for "
                      "`leave_out` residue, make the atoms of one residue adjacent, and give "
                      "another residue another number",
                      earlier.line,
                      has_ter ? "a TER stands between them" : "atom names would repeat")};
    }
  }
  latest_[run.word_is_segment ? with_segment : run.labels] = {++residues_, run.line, run.chain,
                                                              first_name, std::move(run.names)};
  return residues_;
}

}  // namespace cutcp
