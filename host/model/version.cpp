#include "cutcp/version.hpp"

namespace cutcp {

std::string_view version() {
  return CUTCP_VERSION;
}

}  // namespace cutcp
