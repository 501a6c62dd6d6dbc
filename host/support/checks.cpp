#include "support/checks.hpp"

#include <fmt/core.h>

#include "cutcp/error.hpp"
#include "support/figures.hpp"
#include "support/host.hpp"

namespace cutcp {

void require_range(std::string_view name, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
}

void require_host_memory(double bytes, std::string_view what) {
  static const double available = host_memory_bytes();
  if (bytes > available) {
    throw InputError(fmt::format(
        "{} needs {} of memory and this host has {}; use a larger `spacing`, or choose a part "
        "with `origin` and `counts`",
        what, format_bytes(bytes), format_bytes(available)));
  }
}

}  // namespace cutcp
