// Loops over the host's cores.
#pragma once

#include <cstdint>
#include <functional>

namespace cutcp {

/// Calls body(i) for each i below `count`, in no fixed order. An exception reaches the caller.
/// The caller works too, so the loop ends even while all helpers are busy with other loops.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body);

}  // namespace cutcp
