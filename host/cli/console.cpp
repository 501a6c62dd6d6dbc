#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "cli/commands.hpp"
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

std::string with_flags(std::string message) {
  const auto replace = [&](const std::string& setting, const std::string& flag) {
    const std::string quoted = '`' + setting + '`';
    for (std::size_t at = 0; (at = message.find(quoted, at)) != std::string::npos;) {
      message.replace(at, quoted.size(), flag);
    }
  };
  replace("assume_pqr", "--input-format pqr");
  replace("periodic=False", "--no-periodic");
  replace("fit=False", "--no-fit");
  replace("kernel_folder", "--kernel-dir");
  for (const Command& command : named_commands()) {
    for (const Option& option : command.all_options()) {
      std::string setting = option.name;
      std::ranges::replace(setting, '-', '_');
      replace(setting, "--" + option.name);
    }
  }
  return message;
}

void complain(std::string_view kind, const std::string& message) {
  if (errors_reach_terminal()) redraw("");
  std::string text = fmt::format("cutcp: {}: ", kind);
  // A compiler's log has several lines.
  std::istringstream lines(with_flags(message));
  for (std::string line; std::getline(lines, line);) text += printable(line) + '\n';
  std::fputs(text.c_str(), stderr);
}

void Console::print(std::string_view text) const {
  if (!leads) return;
  if (output_is_taken) {
    std::fwrite(text.data(), 1, text.size(), stderr);
    return;
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError("cannot write to standard output");
  }
}

void Console::summarize(std::string_view title, const std::string& text) const {
  if (!quiet) print(fmt::format("{:<10}{}\n", title, printable(text)));
}

void Console::warn(const std::string& message) const {
  if (leads && !message.empty()) complain("warning", message);
}

WarningHandler Console::warnings() const {
  return [*this](const std::string& message) { warn(message); };
}

ProgressLine::ProgressLine(const Console& console)
    : console_(console), visible_(console.leads && !console.quiet && errors_reach_terminal()) {}

ProgressLine::~ProgressLine() {
  if (visible_) redraw("");
}

Callbacks ProgressLine::callbacks() {
  return {console_.warnings(), [this](const Progress& progress) { show(progress); }};
}

// A bar with the rate and the time left, or a plain count where the total is unknown.
void ProgressLine::show(const Progress& progress) {
  const double now = stopwatch_.seconds();
  if (!visible_) {
    if (!console_.leads || console_.quiet || !log_seconds_ || now - last_drawn_ < *log_seconds_)
      return;
    last_drawn_ = now;
    return complain("progress", progress.what);
  }
  if (!progress.done) return redraw(progress.what);
  const double done = *progress.done;
  if (now - last_drawn_ < redraw_seconds || done <= 0) return;
  last_drawn_ = now;
  const std::string rate =
      fmt::format("{}, {} per second", progress.what, format_figure(done / now));
  if (!progress.total) return redraw(fmt::format("{:.0f} {}", done, rate));
  const double share = std::min(done / *progress.total, 1.0);
  redraw(fmt::format("[{:<{}}] {:.0f} of {:.0f} {}, {:.0f} s left",
                     std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width, done,
                     *progress.total, rate, now / share - now));
}

}  // namespace cutcp::cli
