#include "support/pages.hpp"

#include <algorithm>
#include <new>

#include "support/host.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

std::shared_ptr<std::byte> allocate_pages(std::size_t bytes) {
  const std::align_val_t alignment{bytes < 4 * huge_page ? page : huge_page};
  std::shared_ptr<std::byte> memory(
      static_cast<std::byte*>(operator new(bytes, alignment)),
      [alignment](std::byte* start) { operator delete(start, alignment); });
  touch_pages({memory.get(), bytes});
  return memory;
}

void touch_pages(std::span<std::byte> memory) {
  if (memory.size() < 4 * huge_page) return;
  prefer_huge_pages(memory);
  in_chunks(memory.size(), huge_page, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; n += page) memory[n] = {};
  });
}

void copy_on_all_cores(std::span<const std::byte> from, std::span<std::byte> to) {
  in_chunks(from.size(), 1 << 17, [&](std::size_t first, std::size_t end) {
    std::ranges::copy(from.subspan(first, end - first), to.subspan(first).begin());
  });
}

}  // namespace cutcp
