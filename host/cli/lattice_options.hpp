// The options that define the potential and where it is sampled.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/arguments.hpp"
#include "cutcp/lattice.hpp"

namespace cutcp::cli {

OptionGroup lattice_options();
Option periodic_option();

/// Checked as it is made, before any file is read.
class LatticeChoice {
 public:
  explicit LatticeChoice(const Arguments& arguments);

  const Settings& settings() const { return settings_; }
  /// The user's lattice, or else the one around the extent.
  Lattice around(const Extent& extent) const;

 private:
  Settings settings_;
  double spacing_;
  double padding_;
  std::optional<Lattice> explicit_;
};

/// Such as "82 × 82 × 82 points, 0.5 Å apart, from (-0.5, -0.5, -0.5)".
std::string describe(const Lattice& lattice);
/// Such as "5,943, net charge 0.000 e".
std::string describe(std::span<const Atom> atoms);

}  // namespace cutcp::cli
