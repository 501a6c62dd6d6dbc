#include "compute/host_pool.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "opencl/quirks.hpp"
#include "support/host.hpp"
#include "support/pages.hpp"

namespace cutcp {
namespace {

// A caller that holds one map while it asks for the next uses two blocks in turn.
constexpr std::size_t most_idle_blocks = 2;

// The next frame or pose often needs a little more.
std::size_t with_slack(std::size_t bytes) {
  return bytes + bytes / 16;
}

}  // namespace

struct HostPool::Block {
  std::shared_ptr<std::byte> memory;
  std::size_t bytes = 0;
  bool pinned = false;
};

struct HostPool::State {
  struct Pinned {
    std::size_t bytes;
    bool for_map;
    std::weak_ptr<std::byte> memory;
  };

  std::size_t cap = 0;
  std::mutex mutex;
  std::deque<Block> idle;  // the oldest first
  std::map<const std::byte*, Pinned> pinned;

  std::size_t idle_bytes() const {
    std::size_t total = 0;
    for (const Block& block : idle) total += block.bytes;
    return total;
  }

  std::size_t pinned_map_bytes() {
    std::erase_if(pinned, [](const auto& entry) { return entry.second.memory.expired(); });
    std::size_t total = 0;
    for (const auto& [start, entry] : pinned) total += entry.for_map ? entry.bytes : 0;
    return total;
  }

  void note_pinned(const std::shared_ptr<std::byte>& memory, std::size_t bytes, bool for_map) {
    std::erase_if(pinned, [](const auto& entry) { return entry.second.memory.expired(); });
    pinned[memory.get()] = {bytes, for_map, memory};
  }

  Block take(std::size_t bytes) {
    const auto found = std::ranges::find_if(
        idle, [&](const Block& block) { return block.bytes >= bytes && block.bytes / 2 <= bytes; });
    if (found == idle.end()) return {};
    Block block = std::move(*found);
    idle.erase(found);
    return block;
  }

  void keep(Block block) {
    if (block.bytes <= cap) idle.push_back(std::move(block));
    while (idle.size() > most_idle_blocks || idle_bytes() > cap) idle.pop_front();
  }
};

std::size_t HostPool::usual_cap() {
  static const auto cap = static_cast<std::size_t>(std::min(0x1p30, host_memory_bytes() / 16));
  return cap;
}

HostPool::HostPool(const opencl::Context& context, std::size_t cap)
    : context_(context), state_(std::make_shared<State>()) {
  state_->cap = cap;
}

std::shared_ptr<std::byte> HostPool::for_transfers(std::size_t bytes) {
  if (!context_.can_pin(bytes)) return allocate_pages(bytes);
  std::shared_ptr<std::byte> memory = context_.pinned_memory(bytes);
  const std::lock_guard lock(state_->mutex);
  state_->note_pinned(memory, bytes, false);
  return memory;
}

HostPool::Block HostPool::new_map_block(std::size_t bytes, bool pinned) {
  Block block{pinned ? context_.pinned_memory(bytes) : allocate_pages(bytes), bytes, pinned};
  if (pinned) state_->note_pinned(block.memory, bytes, true);
  return block;
}

std::shared_ptr<std::byte> HostPool::for_map(std::size_t bytes) {
  const std::lock_guard lock(state_->mutex);
  Block block = state_->take(bytes);
  if (!block.memory) {
    block = new_map_block(bytes, false);
  } else if (!block.pinned && !opencl::pinned_memory_breaks_forks(context_.device()) &&
             context_.can_pin(with_slack(bytes)) &&
             state_->pinned_map_bytes() + with_slack(bytes) <= state_->cap) {
    block = {};
    block = new_map_block(with_slack(bytes), true);
  }
  std::byte* const start = block.memory.get();
  return {start, [block = std::move(block), pool = std::weak_ptr(state_)](std::byte*) mutable {
            const std::shared_ptr<State> state = pool.lock();
            if (!state) return;
            const std::lock_guard returning(state->mutex);
            state->keep(std::move(block));
          }};
}

bool HostPool::needs_staging(std::span<const std::byte> memory) const {
  if (!context_.can_pin(memory.size())) return false;
  const std::lock_guard lock(state_->mutex);
  const auto after = state_->pinned.upper_bound(memory.data());
  if (after == state_->pinned.begin()) return true;
  const auto& [start, entry] = *std::prev(after);
  return entry.memory.expired() || memory.data() + memory.size() > start + entry.bytes;
}

std::size_t HostPool::idle_bytes() const {
  const std::lock_guard lock(state_->mutex);
  return state_->idle_bytes();
}

std::span<std::byte> TransferBuffer::resize(std::size_t bytes) {
  if (bytes > capacity_) {
    size_ = capacity_ = 0;
    memory_.reset();
    memory_ = pool_.for_transfers(with_slack(bytes));
    capacity_ = with_slack(bytes);
  }
  size_ = bytes;
  return this->bytes();
}

}  // namespace cutcp
