// Finds which atoms of a model make up each residue.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/pqr/record.hpp"

namespace cutcp {

/// Adjacent atoms with the same residue labels are a run, which also ends at a TER or at a new
/// segment. Most runs are whole residues. When labels come back later, the atoms' names decide:
///
///     O H1 H2 ... O H1 H2    another residue: the numbers have wrapped, or chains have no names
///     O ... H1 H2            the same residue, whose hydrogens were added at the end
///     O H ... H              in doubt
class ResidueFinder {
 public:
  struct Doubt {
    std::int64_t line;
    std::string text;
  };
  struct Result {
    std::vector<std::int32_t> residue_of_atom;  ///< counted from 1
    std::optional<Doubt> first_doubt;
  };

  void add(std::string_view line, const AtomRecord& record, std::int64_t line_number);
  /// For a TER line.
  void end_chain() { ++chain_; }
  Result finish() &&;

 private:
  struct Run {
    std::string labels;
    std::int64_t line = 0;   ///< of its first atom
    std::int64_t chain = 0;  ///< how many TER lines came before it
    std::string word;        ///< the first word after the first atom's radius
    bool word_is_segment = false;
    char initial = 0;                ///< of the first atom's name
    std::vector<std::size_t> names;  ///< hashes of the atoms' names
  };
  struct Residue {
    std::int32_t number = 0;
    std::int64_t line = 0;
    std::int64_t chain = 0;
    std::size_t first_name = 0;
    std::vector<std::size_t> sorted_names;
  };

  void end_stretch();
  void end_run();
  std::int32_t residue_of(Run& run);

  /// The latest atoms that also have the same word after the radius. Only at their end is it known
  /// whether that word is a segment or an element, and so whether they extend `run_`.
  Run stretch_;
  Run run_;
  std::int64_t chain_ = 0;
  std::int32_t residues_ = 0;
  std::unordered_map<std::string, Residue> latest_;  ///< by labels and segment
  Result result_;
};

}  // namespace cutcp
