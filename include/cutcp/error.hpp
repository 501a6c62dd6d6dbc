// The library reports every failure by throwing one of these. It never prints or exits.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace cutcp {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller can mend it: a damaged file, a value out of range, a path that cannot be written.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A device, a driver or the operating system failed.
class SystemError : public Error {
 public:
  using Error::Error;
};

/// Receives one line about something suspect that did not stop the work. May be empty.
using WarningHandler = std::function<void(const std::string&)>;

}  // namespace cutcp
