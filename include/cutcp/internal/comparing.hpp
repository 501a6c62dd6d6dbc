// The parts of `cutcp compare` and `cutcp bench` that only the program needs.
#pragma once

#include "cutcp/bench/compare.hpp"

namespace cutcp::bench {

/// The files that a side's name stands for: one file, a folder of them, or a list with commas.
CUTCP_API std::vector<std::filesystem::path> result_files(const std::string& side);

/// Reads the files of a cluster's nodes. One that is damaged or has no results gets a warning, and
/// becomes a failed result of its node. Only a file that does not exist is an error.
CUTCP_API Side read_nodes(const std::string& name, const WarningHandler& warn = {});

/// Throws InputError if the gate that was asked for had nothing to work on.
CUTCP_API void require_evidence(const Comparison& comparison);

/// What to_text gives, always with the files, times, ratios and notes.
CUTCP_API std::string to_verbose_text(const Comparison& comparison);

/// The end of that text: slow devices, and the gate's verdicts.
CUTCP_API std::string findings_text(const Comparison& comparison);

/// What result_table gives, with the times of compiling, warm-up and transfers, and each device's
/// limit.
CUTCP_API std::string verbose_result_table(const Report& report);

}  // namespace cutcp::bench
