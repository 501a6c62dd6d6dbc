#include <io.h>
#include <windows.h>

#include <cstdio>

#include "support/terminal.hpp"

namespace cutcp {

std::optional<int> error_terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen)) return {};
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

void prepare_output() {
  SetConsoleOutputCP(CP_UTF8);
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(errors, &mode)) {
    SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

OutputDiversion::OutputDiversion() : saved_(_dup(_fileno(stdout))) {
  if (saved_ >= 0) _dup2(_fileno(stderr), _fileno(stdout));
}

OutputDiversion::~OutputDiversion() {
  if (saved_ < 0) return;
  std::fflush(stdout);
  _dup2(saved_, _fileno(stdout));
  _close(saved_);
}

}  // namespace cutcp
