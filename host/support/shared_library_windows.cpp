#include <windows.h>

#include "support/shared_library.hpp"

namespace cutcp {

// The working folder is not searched.
SharedLibrary::SharedLibrary(const std::string& name, Scope scope)
    : handle_(LoadLibraryExA(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)),
      scope_(scope) {}

SharedLibrary::~SharedLibrary() {
  if (loaded()) FreeLibrary(static_cast<HMODULE>(handle_));
}

void* SharedLibrary::find(const char* function) const {
  if (!loaded()) return nullptr;
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), function));
}

}  // namespace cutcp
