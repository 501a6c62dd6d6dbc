// A library that is loaded at run time, because it may be absent.
#pragma once

#include <string>

namespace cutcp {

class SharedLibrary {
 public:
  /// With `process`, a preloaded tool's function of the same name comes first, as it would if the
  /// library were linked.
  enum class Scope { own, process };

  explicit SharedLibrary(const std::string& name, Scope scope = Scope::own);
  ~SharedLibrary();
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;

  bool loaded() const { return handle_ != nullptr; }
  /// Null if the library or the function is absent.
  void* find(const char* function) const;

 private:
  void* handle_;
  [[maybe_unused]] Scope scope_;
};

}  // namespace cutcp
