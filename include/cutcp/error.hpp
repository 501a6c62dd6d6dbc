// The library reports every failure by throwing one of these. It never prints or exits.
// A message names a setting by its field, between backticks: "`cutoff` must be from 1 to 100".
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "cutcp/export.hpp"

namespace cutcp {

class CUTCP_VISIBLE Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller can mend it: a damaged file, a value out of range, a path that cannot be written.
class CUTCP_VISIBLE InputError : public Error {
 public:
  using Error::Error;
};

/// A device, a driver or the operating system failed.
class CUTCP_VISIBLE SystemError : public Error {
 public:
  using Error::Error;
};

/// A job's `cancelled` callback asked it to stop.
class CUTCP_VISIBLE Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// Receives one line about something suspect that did not stop the work. May be empty.
using WarningHandler = std::function<void(const std::string&)>;

}  // namespace cutcp
