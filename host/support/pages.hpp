// Large blocks of host memory. On one core, first touching them takes longer than a GPU's solve.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace cutcp {

/// Memory that starts at a page, and whose pages are in place. Its content is undefined.
std::shared_ptr<std::byte> allocate_pages(std::size_t bytes);

/// Puts the pages of new memory in place, on all cores. That changes its content.
void touch_pages(std::span<std::byte> memory);

/// The two have the same size.
void copy_on_all_cores(std::span<const std::byte> from, std::span<std::byte> to);

}  // namespace cutcp
