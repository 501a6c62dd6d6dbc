// Host memory for a device's transfers, and for the maps that it returns.
//
// A GPU downloads at full speed only into pinned memory, but pinning a map takes as long as ten
// solves, and pinned memory cannot be swapped out. So a new map starts in ordinary memory, which a
// worker fills through a pinned slab. Once a caller drops a map, it is likely to drop the next ones
// too: those are pinned, and their memory goes round.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "opencl/context.hpp"

namespace cutcp {

/// All memory that it gives may outlive it, and may be dropped on any thread.
class HostPool {
 public:
  /// The most that maps keep pinned, and the most that waits for reuse: 1 GiB, or less on a small
  /// host.
  static std::size_t usual_cap();

  explicit HostPool(const opencl::Context& context, std::size_t cap = usual_cap());

  /// Pinned, where that helps the device.
  std::shared_ptr<std::byte> for_transfers(std::size_t bytes);
  /// Its content is undefined, and may be an earlier map's.
  std::shared_ptr<std::byte> for_map(std::size_t bytes);
  /// Whether a download into this memory should go through a pinned slab.
  bool needs_staging(std::span<const std::byte> memory) const;
  /// What waits for reuse.
  std::size_t idle_bytes() const;

 private:
  struct Block;
  struct State;

  Block new_map_block(std::size_t bytes, bool pinned);

  const opencl::Context& context_;
  std::shared_ptr<State> state_;
};

/// Keeps its memory between uses, since fresh or newly pinned pages cost more than filling them.
class TransferBuffer {
 public:
  explicit TransferBuffer(HostPool& pool) : pool_(pool) {}

  /// The content is undefined.
  std::span<std::byte> resize(std::size_t bytes);
  template <class Item>
  std::span<Item> resize_for(std::size_t count) {
    return {reinterpret_cast<Item*>(resize(count * sizeof(Item)).data()), count};
  }
  std::span<std::byte> bytes() const { return {memory_.get(), size_}; }

 private:
  HostPool& pool_;
  std::shared_ptr<std::byte> memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace cutcp
