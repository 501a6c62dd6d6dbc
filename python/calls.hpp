// How a call leaves Python and comes back, and what becomes of calls and objects when the process
// forks or ends.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "binding.hpp"

namespace cutcp::python {

/// Runs work(callbacks) without the GIL. Ctrl-C cancels it, and its warnings become Python's.
void unlocked(const std::function<void(const Callbacks&)>& work);

template <class Work>
auto result_of(const Work& work) {
  std::optional<std::invoke_result_t<Work, Callbacks>> result;
  unlocked([&](const Callbacks& callbacks) { result.emplace(work(callbacks)); });
  return std::move(result).value();
}

/// The forks between the first import and this process.
int forks();

/// A forked process never destroys what it inherited. The destructors would wait forever for the
/// library's threads and the driver's, which a fork does not copy.
struct DeleteUnlessForked {
  int made_after = forks();

  template <class Object>
  void operator()(Object* object) const {
    if (forks() == made_after) delete object;
  }
};

/// Holds an object that uses a device.
template <class Object>
using Owned = std::unique_ptr<Object, DeleteUnlessForked>;

template <class Object>
Owned<Object> own(Object object) {
  return Owned<Object>(new Object(std::move(object)));
}

}  // namespace cutcp::python
