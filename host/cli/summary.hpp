// The lines that tell what a job did.
#pragma once

#include "cli/commands.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::cli {

void summarize(const Console& console, std::span<const Atom> atoms);
void summarize(const Console& console, const Lattice& lattice);
/// The atoms, and the cells of a periodic sum.
void summarize(const Console& console, const Frame& frame, const std::optional<CellRange>& cells);
/// Only for a full-range potential.
void summarize(const Console& console, const Settings& settings, const Frame& frame);
void summarize(const Invocation& invocation, const DeviceChoice& choice);
/// A failed check goes to standard error instead. True if it passed.
bool summarize(const Console& console, const Verification& verification);

}  // namespace cutcp::cli
