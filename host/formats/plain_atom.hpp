// A short cut for the lines that make up nearly all of a large PQR file.
#pragma once

#include <string_view>

#include "formats/pqr_record.hpp"

namespace cutcp {

/// Reads, in one pass, an ATOM or HETATM line whose fields are parted by spaces and end in five
/// short decimals. For any other line it returns false and leaves the verdict to parse_atom().
/// Where it returns true, parse_atom() would fill `record` with the same bits.
///
/// In memory, a line break must follow `line`, as it does those of a LineReader.
bool parse_plain_atom(std::string_view line, AtomRecord& record);

}  // namespace cutcp
