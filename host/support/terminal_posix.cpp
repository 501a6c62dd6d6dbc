#include "support/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

namespace cutcp {

std::optional<int> error_terminal_width() {
  if (isatty(STDERR_FILENO) != 1) return {};
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  return window.ws_col > 1 ? window.ws_col : 80;
}

void prepare_output() {
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace cutcp
