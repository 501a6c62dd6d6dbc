// What the program prints: results on standard output, and all else on standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cutcp/callbacks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::cli {

/// Turns the names of settings in a message of the library, such as `device_memory`, into flags.
std::string with_flags(std::string message);

/// Writes "cutcp: KIND: MESSAGE" to standard error, with nothing that could steer a terminal.
void complain(std::string_view kind, const std::string& message);

/// Only the leading rank's console prints anything.
struct Console {
  bool leads = true;
  bool quiet = false;
  bool output_is_taken =
      false;  ///< standard output holds a file, so all text goes to standard error

  /// What the command was run for. --quiet leaves it.
  void print(std::string_view text) const;
  /// One line of a summary. --quiet drops it.
  void summarize(std::string_view title, const std::string& text) const;
  /// An empty message is no warning.
  void warn(const std::string& message) const;
  WarningHandler warnings() const;
};

/// A line that is redrawn in place and removed at the end. Only a terminal gets it.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// Shows a job's progress here, and its warnings on the console.
  Callbacks callbacks();
  /// Where there is no terminal, writes the current step as a line of its own at most this often.
  void log_every(double seconds) { log_seconds_ = seconds; }

 private:
  void show(const Progress& progress);

  Console console_;
  bool visible_;
  std::optional<double> log_seconds_;
  Stopwatch stopwatch_;
  double last_drawn_ = 0;
};

}  // namespace cutcp::cli
