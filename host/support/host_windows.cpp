#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <thread>

#include "support/host.hpp"

namespace cutcp {
namespace {

// Empty if it is absent.
std::string machine_setting(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> value{};
  DWORD bytes = sizeof value;
  const bool found = RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr,
                                  value.data(), &bytes) == ERROR_SUCCESS;
  return found ? std::filesystem::path(value.data()).string() : "";
}

}  // namespace

// A process that spans several groups of 64 cores has no mask.
int host_threads() {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  if (allowed != all && allowed != 0) return std::popcount(allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

double host_memory_bytes() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return static_cast<double>(memory.ullTotalPhys);
}

// Windows gives them only to privileged processes.
void prefer_huge_pages(std::span<std::byte> /*memory*/) {}

std::string system_name() {
  return "Windows build " +
         machine_setting(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuildNumber");
}

std::string processor_name() {
  std::string name =
      machine_setting(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString");
  return name.erase(name.find_last_not_of(' ') + 1);
}

std::string host_name() {
  std::array<wchar_t, 256> name{};
  auto length = static_cast<DWORD>(name.size());
  GetComputerNameExW(ComputerNameDnsHostname, name.data(), &length);
  return std::filesystem::path(name.data()).string();
}

std::filesystem::path user_cache_folder() {
  const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
  return folder != nullptr ? folder : L"";
}

void set_variable(const char* name, const char* value) {
  _putenv_s(name, value);
}

}  // namespace cutcp
