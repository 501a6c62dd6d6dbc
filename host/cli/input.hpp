// The options that say which atoms to read.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "cutcp/pqr.hpp"

namespace cutcp::cli {

/// What IN may be, for a command's help.
inline constexpr const char* input_help =
    "IN is a PQR file, - for standard input, or a built-in workload: water:SIDE or droplets:SIDE,\n"
    "with the side in Å.";

enum class Models { one, all };

OptionGroup input_options(Models models);
PqrOptions pqr_options_from(const Invocation& invocation);

/// Makes a workload or reads a file. The leader does that, and gives the atoms to the other ranks.
Frame load_frame(const Invocation& invocation, const std::string& name);

/// The frame's cell. Throws InputError if it has none; `where` names the file or the frame.
const Cell& required_cell(const Frame& frame, const std::string& where);

}  // namespace cutcp::cli
