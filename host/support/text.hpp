// Small operations on the words that users type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutcp {

/// Lowers the ASCII letters.
std::string lower_case(std::string_view text);

/// The entries between commas, without the spaces around them. Empty entries are kept.
std::vector<std::string> split_list(std::string_view text);

/// The finite number that is all of `text`, in any locale.
std::optional<double> parse_number(std::string_view text);

/// The paths as files and pages may record them: each without its folders, but for those that tell
/// it from another of the paths. The other folders might name the user, or the project.
std::vector<std::string> distinct_names(const std::vector<std::string>& paths);

/// 16 hexadecimal digits (FNV-1a) that tell inputs and sources apart. It is no defence against
/// forgery.
std::string fingerprint(std::string_view bytes);

}  // namespace cutcp
