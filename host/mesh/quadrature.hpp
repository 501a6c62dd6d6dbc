// Gauss-Legendre quadrature.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace cutcp {

struct QuadratureNode {
  double place;
  double weight;
};

/// The rule with this many nodes, for the interval from 0 to 1.
inline std::vector<QuadratureNode> gauss_legendre(int count) {
  std::vector<QuadratureNode> nodes;
  for (int root = 0; root < count; ++root) {
    // Newton's method finds the roots of Legendre's polynomial.
    double x = std::cos(std::numbers::pi * (root + 0.75) / (count + 0.5));
    double slope = 0;
    for (int step = 0; step < 8; ++step) {
      double value = 1;
      double before = 0;
      for (int n = 1; n <= count; ++n) {
        before = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * before) / n);
      }
      slope = count * (x * value - before) / (x * x - 1);
      x -= value / slope;
    }
    nodes.push_back({(1 - x) / 2, 1 / ((1 - x * x) * slope * slope)});
  }
  return nodes;
}

}  // namespace cutcp
