// The processes that run one command together. For `cutcp` that is just this one; `cutcp-mpi` has
// one for each rank. Rank 0 leads: it alone prints results and writes files.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

namespace cutcp::cli {

class Cluster {
 public:
  virtual ~Cluster() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  /// This rank's place among those on the same machine.
  virtual int rank_on_node() const { return 0; }
  bool leads() const { return rank() == 0; }

  /// Messages have any size, and those between two ranks arrive in order. Both calls may wait.
  virtual void send(int /*to*/, std::span<const std::byte> /*bytes*/) { throw alone(); }
  /// `bytes` must be as long as the message.
  virtual void receive(int /*from*/, std::span<std::byte> /*bytes*/) { throw alone(); }

  /// The same for a vector or string of plain values, whose length the receiver need not know.
  template <class Container>
  void send_all(int to, const Container& items) {
    const std::size_t count = items.size();
    send(to, std::as_bytes(std::span(&count, 1)));
    send(to, std::as_bytes(std::span(items)));
  }
  template <class Container>
  Container receive_all(int from) {
    std::size_t count = 0;
    receive(from, std::as_writable_bytes(std::span(&count, 1)));
    Container items;
    items.resize(count);
    receive(from, std::as_writable_bytes(std::span(items)));
    return items;
  }

  /// Gives every rank the leader's items.
  template <class Container>
  void broadcast(Container& items) {
    if (!leads()) items = receive_all<Container>(0);
    for (int to = 1; leads() && to < size(); ++to) send_all(to, items);
  }

 private:
  static std::logic_error alone() { return std::logic_error("there is no other rank"); }
};

}  // namespace cutcp::cli
