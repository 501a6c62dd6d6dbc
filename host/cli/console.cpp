#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "support/display/printable.hpp"
#include "support/figures.hpp"
#include "support/terminal.hpp"

namespace cutcp::cli {
namespace {

constexpr int bar_width = 24;
constexpr double redraw_seconds = 0.1;

bool errors_reach_terminal() {
  return error_terminal_width().has_value();
}

// A line that wrapped could not be redrawn.
void redraw(const std::string& text) {
  const std::size_t width = error_terminal_width().value_or(80) - 1;
  std::fputs(("\r\033[K" + printable(text.substr(0, width))).c_str(), stderr);
}

}  // namespace

void complain(std::string_view kind, const std::string& message) {
  if (errors_reach_terminal()) redraw("");
  std::string text = fmt::format("cutcp: {}: ", kind);
  // A compiler's log has several lines.
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) text += printable(line) + '\n';
  std::fputs(text.c_str(), stderr);
}

void Console::print(std::string_view text) const {
  if (!leads) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError("cannot write to standard output");
  }
}

void Console::summarize(std::string_view title, const std::string& text) const {
  if (!quiet) print(fmt::format("{:<10}{}\n", title, printable(text)));
}

void Console::warn(const std::string& message) const {
  if (leads) complain("warning", message);
}

WarningHandler Console::warnings() const {
  return [*this](const std::string& message) { warn(message); };
}

Progress::Progress(const Console& console)
    : visible_(console.leads && !console.quiet && errors_reach_terminal()) {}

Progress::~Progress() {
  show("");
}

void Progress::show(const std::string& text) const {
  if (visible_) redraw(text);
}

void Progress::advance(double done, std::optional<double> total, std::string_view things) {
  const double now = stopwatch_.seconds();
  if (now - last_drawn_ < redraw_seconds || done <= 0) return;
  last_drawn_ = now;
  const std::string rate = format_figure(done / now);
  if (!total) return show(fmt::format("{:.0f} {}, {} a second", done, things, rate));
  const double share = std::min(done / *total, 1.0);
  show(fmt::format("[{:<{}}] {:.0f} of {:.0f} {}, {} a second, {:.0f} s left",
                   std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width, done,
                   *total, things, rate, now / share - now));
}

}  // namespace cutcp::cli
