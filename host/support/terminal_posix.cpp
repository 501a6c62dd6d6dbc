#include "support/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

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

OutputDiversion::OutputDiversion() : saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
  if (saved_ >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
}

OutputDiversion::~OutputDiversion() {
  if (saved_ < 0) return;
  std::fflush(stdout);
  dup2(saved_, STDOUT_FILENO);
  close(saved_);
}

}  // namespace cutcp
