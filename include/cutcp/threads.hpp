// The library's threads, for a front end that converts large arrays before each call.
#pragma once

#include <cstddef>
#include <functional>

#include "cutcp/export.hpp"

namespace cutcp {

/// Calls work(first, end) on all cores, for ranges that together cover `count` small items, such as
/// atoms. An exception reaches the caller.
CUTCP_API void on_all_cores(std::size_t count,
                            const std::function<void(std::size_t first, std::size_t end)>& work);

}  // namespace cutcp
