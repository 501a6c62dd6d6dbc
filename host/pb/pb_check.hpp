// The check of a Poisson-Boltzmann solve, in float64 on the host. It shares no code with the
// kernels.
#pragma once

#include "cutcp/points.hpp"
#include "pb/boxes.hpp"

namespace cutcp {

/// A copy of what a device holds once it has solved a box.
struct SolvedBox {
  Lattice box;
  Nodes nodes{};
  std::vector<std::uint16_t> shares;
  std::vector<double> potential;

  double at(int i, int j, int k) const {
    return potential[slot_of(nodes, number_of(nodes, i, j, k))];
  }
  /// From 0 to 1: of the solvent in the edge up an axis, or for the axis 3 of the ions at the node.
  double share(int axis, int i, int j, int k) const {
    return shares[std::size_t{1} * axis * nodes.size + slot_of(nodes, number_of(nodes, i, j, k))] /
           65535.0;
  }
};

class PbCheck {
 public:
  /// The task must outlive it.
  PbCheck(const PbTask& task, Precision precision) : task_(task), precision_(precision) {}

  /// First, the screened sum at some nodes of the outermost box.
  void check_sum(const Lattice& box, std::span<const int> numbers, std::span<const Vec3> points,
                 const PointValues& values);
  /// Then the other boxes, in their order.
  void check(SolvedBox solved);
  /// Whether the map holds the last box's values.
  void check(const Map& map);
  const Verification& result() const { return result_; }

 private:
  void check_residual(const SolvedBox& solved);
  void check_surface(const SolvedBox& solved);
  void check_faces(const SolvedBox& solved);
  void count(std::int64_t checked, std::int64_t wrong);

  const PbTask& task_;
  Precision precision_;
  std::optional<SolvedBox> last_;
  Verification result_;
};

}  // namespace cutcp
