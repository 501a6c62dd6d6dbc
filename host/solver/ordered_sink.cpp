#include "solver/ordered_sink.hpp"

namespace cutcp {

void OrderedSink::deliver(std::size_t index, const Slab& slab) {
  std::unique_lock lock(mutex_);
  const std::span<const std::byte> bytes = slab.bytes();
  turn_.wait(lock, [&] { return abandoned_ || index == next_ || bytes.size() <= room_; });
  if (abandoned_) return;
  if (index != next_) {
    backlog_[index] = {slab.planes, {bytes.begin(), bytes.end()}};
    room_ -= bytes.size();
    return;
  }
  sink_(slab);
  while (const auto early = backlog_.extract(++next_)) {
    const Copy& copy = early.mapped();
    sink_(Slab::view(lattice_, copy.planes, precision_, copy.bytes.data()));
    room_ += copy.bytes.size();
  }
  turn_.notify_all();
}

void OrderedSink::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  turn_.notify_all();
}

}  // namespace cutcp
