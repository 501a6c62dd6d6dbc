#include <dlfcn.h>

#include "support/shared_library.hpp"

namespace cutcp {

SharedLibrary::SharedLibrary(const std::string& name, Scope scope)
    : handle_(dlopen(name.c_str(), scope == Scope::own ? RTLD_NOW : RTLD_NOW | RTLD_GLOBAL)),
      scope_(scope) {}

SharedLibrary::~SharedLibrary() {
  if (loaded()) dlclose(handle_);
}

void* SharedLibrary::find(const char* function) const {
  return loaded() ? dlsym(scope_ == Scope::own ? handle_ : RTLD_DEFAULT, function) : nullptr;
}

}  // namespace cutcp
