// A library that is loaded at run time, because it may be absent.
#pragma once

#include <string>

namespace cutcp {

class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name);
  ~SharedLibrary();
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;

  bool loaded() const { return handle_ != nullptr; }
  /// Null if the library or the function is absent.
  void* find(const char* function) const;

 private:
  void* handle_;
};

}  // namespace cutcp
