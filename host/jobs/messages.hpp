// Sending a vector or string of plain values, whose length the receiver need not know.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

template <class Container>
void send_all(const Cluster& cluster, int to, const Container& items) {
  const std::size_t count = items.size();
  cluster.send(to, std::as_bytes(std::span(&count, 1)));
  cluster.send(to, std::as_bytes(std::span(items)));
}

template <class Container>
Container receive_all(const Cluster& cluster, int from) {
  std::size_t count = 0;
  cluster.receive(from, std::as_writable_bytes(std::span(&count, 1)));
  Container items;
  items.resize(count);
  cluster.receive(from, std::as_writable_bytes(std::span(items)));
  return items;
}

/// Gives every rank the leader's items.
template <class Container>
void broadcast(const Cluster& cluster, Container& items) {
  if (!cluster.leads()) items = receive_all<Container>(cluster, 0);
  for (int to = 1; cluster.leads() && to < cluster.size; ++to) send_all(cluster, to, items);
}

/// Each rank has verified its own device. All learn of the first failure, if there is one.
template <class Outcome>
Outcome first_failure(const Cluster& cluster, const Outcome& own) {
  std::vector<Outcome> outcome{own};
  if (!cluster.leads()) send_all(cluster, 0, outcome);
  for (int rank = 1; cluster.leads() && rank < cluster.size; ++rank) {
    const auto other = receive_all<std::vector<Outcome>>(cluster, rank);
    if (outcome.front().passed() && !other.front().passed()) outcome = other;
  }
  broadcast(cluster, outcome);
  return outcome.front();
}

}  // namespace cutcp
