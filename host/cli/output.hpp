// The options that shape map files, and the checks that all output paths pass before any work.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "cutcp/map_file.hpp"

namespace cutcp::cli {

/// The formats, for a command's help.
inline constexpr const char* output_help =
    "A file's extension picks its format: .dx, .cube (both also with .gz), .mrc, .npy, .dat, or\n"
    ".png for a picture of one slice.";

OptionGroup output_options();
/// The units, the slice and the remark.
MapFileOptions file_options_from(const Invocation& invocation);
void warn_of_unused_slice(const Invocation& invocation, std::span<const std::string> outputs);

/// Throws InputError if an output cannot be written, is given twice, or would replace an input.
void check_outputs(std::span<const std::string> outputs, std::span<const std::string> inputs);

/// The last values of those of these options that were given.
std::vector<std::string> paths_from(const Arguments& arguments,
                                    const std::vector<std::string>& names);

/// The file appears whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace cutcp::cli
