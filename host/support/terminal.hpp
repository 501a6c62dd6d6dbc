// The terminal that the program may be running in.
#pragma once

#include <optional>

namespace cutcp {

/// The columns of the terminal that standard error reaches, or nothing if it reaches none.
std::optional<int> error_terminal_width();

/// Readies the process for a program's output: a file that outgrows the user's limit is then a
/// failed write like any other, and Windows's console takes UTF-8 and redraws lines.
void prepare_output();

}  // namespace cutcp
