// The Poisson-Boltzmann potential of a molecule in salt water. docs/pb.md has the method.
#pragma once

#include "cutcp/solver.hpp"
#include "cutcp/verify.hpp"

namespace cutcp {

/// Whether the frame's radii are real ones, and no placeholders.
CUTCP_API bool has_own_radii(const Frame& frame);
/// Its own, or else Bondi's by element, in Å. Throws InputError if the elements are unknown too.
CUTCP_API std::vector<double> radii_of(const Frame& frame);

/// How a solve went, in the last and finest of its boxes.
struct PbSteps {
  Lattice box;
  int newton_steps = 0;
  int steps = 0;  ///< of conjugate gradients, over all of those
};

/// Solves on one device, the first of an engine. Use each from one thread at a time.
class CUTCP_API PbSolver {
 public:
  explicit PbSolver(const Engine& engine);
  explicit PbSolver(const Device& device, const SolverOptions& options = {});
  ~PbSolver();
  PbSolver(PbSolver&&) noexcept;
  PbSolver& operator=(PbSolver&&) noexcept;

  /// The map is in e/Å. Each atom has a radius. Throws InputError if the box that holds the atoms
  /// and the lattice does not fit the device, or if the solve does not converge.
  Map solve(std::span<const Atom> atoms, std::span<const double> radii, const Lattice& lattice,
            const Settings& settings = {.potential = Potential::poisson_boltzmann},
            const Callbacks& callbacks = {});
  /// Of the last solve.
  const PbSteps& steps() const;

  /// Solves again, and checks in float64 on the host: the residual of each box's equation, a sample
  /// of its surface and its boundary, and that the map holds the solution.
  Verification verify(std::span<const Atom> atoms, std::span<const double> radii, const Map& map,
                      const Settings& settings = {.potential = Potential::poisson_boltzmann},
                      const Callbacks& callbacks = {});

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
