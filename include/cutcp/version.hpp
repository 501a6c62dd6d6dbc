// The version of the library.
#pragma once

#include <string_view>

#include "cutcp/export.hpp"

namespace cutcp {

/// MAJOR.MINOR.PATCH of the library that the program is running with.
CUTCP_API std::string_view version();

}  // namespace cutcp
