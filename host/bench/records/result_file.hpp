// Result files, as docs/result-files.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "bench/records/result.hpp"

namespace cutcp::bench {

/// Bytes that are not UTF-8 become U+FFFD: an odd label must not cost a finished run.
std::string to_json(const Report& report);

/// Throws InputError, with `name` in its message, unless `text` is a result file that this
/// release can read. Medians and scores are not read: they follow from the samples.
Report parse_report(std::string_view text, const std::string& name);

Report read_report(const std::filesystem::path& path);

/// A row of titles, then a row a result.
std::string to_csv(const Report& report);

}  // namespace cutcp::bench
