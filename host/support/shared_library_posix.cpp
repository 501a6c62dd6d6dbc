#include <dlfcn.h>

#include "support/shared_library.hpp"

namespace cutcp {

SharedLibrary::SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW)) {}

SharedLibrary::~SharedLibrary() {
  if (loaded()) dlclose(handle_);
}

void* SharedLibrary::find(const char* function) const {
  return loaded() ? dlsym(handle_, function) : nullptr;
}

}  // namespace cutcp
