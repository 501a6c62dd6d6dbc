// The version of the library.
#pragma once

#include <string_view>

namespace cutcp {

/// MAJOR.MINOR.PATCH of the library that the program is running with.
std::string_view version();

}  // namespace cutcp
