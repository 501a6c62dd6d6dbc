// Large blocks of host memory. On one core, first touching them takes longer than a GPU's solve.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace cutcp {

/// Memory that starts at a page, and whose pages are in place. Its content is undefined.
std::shared_ptr<std::byte> allocate_pages(std::size_t bytes);

/// Puts the pages of new memory in place, on all cores. That changes its content.
void touch_pages(std::span<std::byte> memory);

/// A vector whose pages are put in place before it is filled.
template <class Value>
std::vector<Value> zeros(std::size_t count) {
  std::vector<Value> values;
  values.reserve(count);
  touch_pages(std::as_writable_bytes(std::span(values.data(), count)));
  values.resize(count);
  return values;
}

/// The two have the same size.
void copy_on_all_cores(std::span<const std::byte> from, std::span<std::byte> to);

}  // namespace cutcp
