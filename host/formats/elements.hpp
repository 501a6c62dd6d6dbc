// Chemical elements, which PQR files seldom state and .cube files need.
#pragma once

#include <cstdint>

#include "formats/pqr_record.hpp"

namespace cutcp {

/// The atomic number, from the record's element or else from its names; 0 if they give no hint.
std::uint8_t guess_element(const AtomRecord& record);

}  // namespace cutcp
