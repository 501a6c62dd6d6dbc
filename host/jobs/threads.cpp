#include "cutcp/threads.hpp"

#include "support/parallel.hpp"

namespace cutcp {

void on_all_cores(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  in_chunks(count, 1 << 12, work);
}

}  // namespace cutcp
