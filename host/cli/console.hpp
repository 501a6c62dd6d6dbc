// What the program prints: results on standard output, and all else on standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cutcp/error.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::cli {

/// Writes "cutcp: KIND: MESSAGE" to standard error, with nothing that could steer a terminal.
void complain(std::string_view kind, const std::string& message);

/// Only the leading rank's console prints anything.
struct Console {
  bool leads = true;
  bool quiet = false;

  /// What the command was run for. --quiet leaves it.
  void print(std::string_view text) const;
  /// One line of a summary. --quiet drops it.
  void summarize(std::string_view title, const std::string& text) const;
  void warn(const std::string& message) const;
  WarningHandler warnings() const;
};

/// A line that is redrawn in place and removed at the end. Only a terminal gets it.
class Progress {
 public:
  explicit Progress(const Console& console);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(const std::string& text) const;
  /// A bar with the rate and the time left, or a plain count where the total is unknown.
  /// Call it as often as you like: it redraws ten times a second.
  void advance(double done, std::optional<double> total, std::string_view things);

 private:
  bool visible_;
  Stopwatch stopwatch_;
  double last_drawn_ = 0;
};

}  // namespace cutcp::cli
