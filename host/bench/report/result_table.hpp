// What `cutcp bench` prints.
#pragma once

#include <string>
#include <vector>

#include "bench/records/result.hpp"

namespace cutcp::bench {

/// For each workload the scores by device and kernel, then what is measured apart from them.
/// It ends with slow_siblings, if there are any.
std::string result_table(const Report& report);

/// A line for each result with a rank whose kernel time is slower, beyond the noise, than that of
/// the same device model on the same workload and kernel elsewhere in the cluster.
std::vector<std::string> slow_siblings(const Report& report);

}  // namespace cutcp::bench
