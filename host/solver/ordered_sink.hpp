// Puts slabs back in order when several workers finish them.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "cutcp/solver.hpp"

namespace cutcp {

class OrderedSink {
 public:
  /// Up to `backlog_bytes` of early slabs are copied aside, so that a fast device need not wait for
  /// a slow one.
  OrderedSink(const Lattice& lattice, Precision precision, const SlabSink& sink,
              std::size_t backlog_bytes)
      : lattice_(lattice), precision_(precision), sink_(sink), room_(backlog_bytes) {}

  /// Takes slab number `index`. When it returns, the slab's memory is free again.
  void deliver(std::size_t index, const Slab& slab);
  /// Releases all who wait for a slab that will never come.
  void abandon();

 private:
  struct Copy {
    PlaneRange planes;
    std::vector<std::byte> bytes;
  };

  Lattice lattice_;
  Precision precision_;
  const SlabSink& sink_;
  std::mutex mutex_;
  std::condition_variable turn_;
  std::size_t room_;
  std::size_t next_ = 0;
  bool abandoned_ = false;
  std::map<std::size_t, Copy> backlog_;
};

}  // namespace cutcp
