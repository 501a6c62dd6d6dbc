// Whether two results solved the same problem, and so may be ranked against each other.
#pragma once

#include <string>
#include <vector>

#include "bench/records/result.hpp"

namespace cutcp::bench {

/// How `a`'s problem differs from `b`'s, such as "cutoff (10 Å against 12 Å)". Empty if it does
/// not. Atoms are known by their hash, so a renamed input is the same problem.
std::vector<std::string> problem_differences(const Result& a, const Result& b);

inline bool same_problem(const Result& a, const Result& b) {
  return problem_differences(a, b).empty();
}

}  // namespace cutcp::bench
