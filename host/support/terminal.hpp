// The terminal that the program may be running in.
#pragma once

#include <optional>

namespace cutcp {

/// The columns of the terminal that standard error reaches, or nothing if it reaches none.
std::optional<int> error_terminal_width();

/// Readies the process for a program's output: a file that outgrows the user's limit is then a
/// failed write like any other, and Windows's console takes UTF-8 and redraws lines.
void prepare_output();

/// While it lives, all that this process and its new children print goes to standard error.
class OutputDiversion {
 public:
  OutputDiversion();
  ~OutputDiversion();
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;

 private:
  int saved_;  // a duplicate of the true standard output
};

}  // namespace cutcp
