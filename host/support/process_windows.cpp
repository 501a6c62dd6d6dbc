#include <fmt/core.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "cutcp/error.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

constexpr DWORD pipe_bytes = 1 << 16;

std::atomic<ULONGLONG> caught_time;

HANDLE as_handle(std::intptr_t number) {
  return reinterpret_cast<HANDLE>(number);
}

DWORD milliseconds(double seconds) {
  return static_cast<DWORD>(1000 * seconds);
}

// Backslashes are special only before a quote.
std::wstring command_line(std::span<const std::string> command) {
  std::string line;
  for (const std::string& word : command) {
    line += '"';
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += "\" ";
  }
  return std::filesystem::path(line).wstring();
}

// The parent's end, and the child's. Only a named pipe goes both ways.
std::pair<HANDLE, HANDLE> make_pipe() {
  const std::string name =
      fmt::format(R"(\\.\pipe\cutcp-{}-{:08x})", GetCurrentProcessId(), std::random_device()());
  HANDLE own = CreateNamedPipeA(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_bytes, pipe_bytes, 0, nullptr);
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return {own, CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                           0, nullptr)};
}

HANDLE job_that_ends_with_this_process() {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

// Where this returns FALSE, the process ends.
BOOL WINAPI on_interrupt(DWORD /*event*/) {
  ULONGLONG first = 0;
  return caught_time.compare_exchange_strong(first, GetTickCount64()) ||
         GetTickCount64() - first <= 1000;
}

}  // namespace

bool Pipe::write(std::string_view bytes) const {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), pipe_bytes));
    if (!WriteFile(as_handle(handle), bytes.data(), count, &written, nullptr)) return false;
  }
  return true;
}

std::optional<std::string> Pipe::read(double seconds) const {
  DWORD count = 0;
  for (const Stopwatch stopwatch;; Sleep(1)) {
    if (!PeekNamedPipe(as_handle(handle), nullptr, 0, nullptr, &count, nullptr)) return {};
    if (count > 0) break;
    if (stopwatch.seconds() >= seconds) return "";
  }
  std::string bytes(count, '\0');
  if (!ReadFile(as_handle(handle), bytes.data(), count, &count, nullptr)) return {};
  bytes.resize(count);
  return bytes;
}

ChildProcess::ChildProcess(std::span<const std::string> command) {
  const auto [own, theirs] = make_pipe();
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = theirs,
                     .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                     .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child{};
  std::wstring line = command_line(command);
  // A new group of processes does not get Ctrl+C.
  const bool started = theirs != INVALID_HANDLE_VALUE &&
                       CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                                      CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &start, &child);
  const auto error = static_cast<int>(GetLastError());
  CloseHandle(theirs);
  if (!started) {
    CloseHandle(own);
    throw SystemError(fmt::format("cannot start '{}': {}", command.front(),
                                  std::system_category().message(error)));
  }
  CloseHandle(child.hThread);
  pipe_.handle = reinterpret_cast<std::intptr_t>(own);
  process_ = reinterpret_cast<std::intptr_t>(child.hProcess);
  job_ = reinterpret_cast<std::intptr_t>(job_that_ends_with_this_process());
  AssignProcessToJobObject(as_handle(job_), child.hProcess);
}

std::string ChildProcess::stop(double seconds) {
  if (process_ == 0) return "";
  HANDLE child = as_handle(std::exchange(process_, 0));
  CloseHandle(as_handle(std::exchange(pipe_.handle, -1)));
  const bool ended = WaitForSingleObject(child, milliseconds(seconds)) == WAIT_OBJECT_0;
  if (!ended) {
    TerminateProcess(child, 1);
    WaitForSingleObject(child, milliseconds(patience_seconds));
  }
  DWORD status = 0;
  GetExitCodeProcess(child, &status);
  CloseHandle(child);
  CloseHandle(as_handle(job_));
  return ended ? fmt::format("exit status {:#x}", status) : "killed";
}

Pipe pipe_to_parent() {
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(input) != FILE_TYPE_PIPE) {
    throw InputError("this process must be started by a benchmark");
  }
  // A driver's own children must not hold it open.
  SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0);
  return {reinterpret_cast<std::intptr_t>(input)};
}

std::string own_program() {
  std::array<wchar_t, 32768> path{};
  GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size()));
  return std::filesystem::path(path.data()).string();
}

void catch_interrupts() {
  SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool interrupted() {
  return caught_time != 0;
}

void end_as_interrupted() {
  ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace cutcp
