// What a point leaves out of the mesh, and of a periodic cell.
//
// The kernel leaves out the pairs with all images of a point's own group, and the mesh leaves out
// nothing. What is wanted is everything but the whole potential of each atom's nearest image. The
// host adds the difference.
#pragma once

#include "direct/direct_plan.hpp"
#include "model/periodicity.hpp"
#include "points/point_task.hpp"

namespace cutcp {

/// Keeps its memory between solves.
class OwnGroups {
 public:
  /// Lists the atoms of the points' groups. The task must last as long as they are used.
  void sort(const PointTask& task);
  /// Of a point with an atom of its group, or a few more.
  double pairs() const;

  /// Adds to one point's values. Any thread may call it.
  void correct(std::size_t point, const DirectTerm& term, PointValues& values) const;

 private:
  std::uint32_t bucket_of(std::int32_t group) const {
    return static_cast<std::uint32_t>(group) % buckets_;
  }
  std::span<const std::uint32_t> candidates(std::int32_t group) const;

  const PointTask* task_ = nullptr;
  std::optional<Periodicity> cell_;
  std::uint32_t buckets_ = 1;
  std::vector<std::uint8_t> is_wanted_;  // for each bucket
  CountingSort<std::uint32_t> sort_;
  std::vector<std::uint32_t> atoms_;  // by bucket
};

/// Takes the terms of Groups::others off the values.
void leave_out_others(const PointTask& task, PointValues& values);

}  // namespace cutcp
