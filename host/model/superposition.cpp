// Horn's method: the best rotation, as a quaternion, is the leading eigenvector of a 4 × 4 matrix
// that is made from the covariance of the two sets.
#include "model/superposition.hpp"

#include "model/vec3.hpp"

namespace cutcp {
namespace {

using Quaternion = std::array<double, 4>;
using Matrix4 = std::array<Quaternion, 4>;

// By Jacobi's rotations, each of which clears one entry off the diagonal.
Quaternion leading_eigenvector(Matrix4 matrix) {
  constexpr int sweeps = 10;
  Matrix4 vectors{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int p = 0; p < 4; ++p) {
      for (int q = p + 1; q < 4; ++q) {
        if (matrix[p][q] == 0) continue;
        const double angle = std::atan(2 * matrix[p][q] / (matrix[p][p] - matrix[q][q])) / 2;
        const auto turn = [cosine = std::cos(angle), sine = std::sin(angle)](double& a, double& b) {
          const double before = a;
          a = cosine * a + sine * b;
          b = cosine * b - sine * before;
        };
        for (int n = 0; n < 4; ++n) turn(matrix[p][n], matrix[q][n]);
        for (int n = 0; n < 4; ++n) turn(matrix[n][p], matrix[n][q]);
        for (int n = 0; n < 4; ++n) turn(vectors[p][n], vectors[q][n]);
      }
    }
  }
  int best = 0;
  for (int n = 1; n < 4; ++n) best = matrix[n][n] > matrix[best][best] ? n : best;
  return vectors[best];
}

std::array<Vec3, 3> rotation_of(const Quaternion& quaternion) {
  const auto [w, x, y, z] = quaternion;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

}  // namespace

Vec3 RigidMotion::turned(const Vec3& vector) const {
  return {dot(rotation[0], vector), dot(rotation[1], vector), dot(rotation[2], vector)};
}

Vec3 RigidMotion::moved(const Vec3& position) const {
  return sum_of(turned(position), shift);
}

Vec3 mean_of(std::span<const Vec3> positions) {
  Vec3 mean{};
  for (const Vec3& position : positions) mean = sum_of(mean, position);
  for (double& along : mean) along /= static_cast<double>(positions.size());
  return mean;
}

RigidMotion superposition(std::span<const Vec3> moving, std::span<const Vec3> target) {
  const Vec3 from = mean_of(moving);
  const Vec3 to = mean_of(target);
  std::array<Vec3, 3> covariance{};
  double size = 0;
  for (std::size_t n = 0; n < moving.size(); ++n) {
    const Vec3 a = difference(moving[n], from);
    const Vec3 b = difference(target[n], to);
    size += dot(a, a);
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) covariance[i][j] += a[i] * b[j];
    }
  }
  const auto [xx, xy, xz] = covariance[0];
  const auto [yx, yy, yz] = covariance[1];
  const auto [zx, zy, zz] = covariance[2];
  const double for_least_turn = 1e-9 * size;
  RigidMotion motion{
      rotation_of(leading_eigenvector({{{xx + yy + zz + for_least_turn, yz - zy, zx - xz, xy - yx},
                                        {yz - zy, xx - yy - zz, xy + yx, zx + xz},
                                        {zx - xz, xy + yx, yy - xx - zz, yz + zy},
                                        {xy - yx, zx + xz, yz + zy, zz - xx - yy}}}))};
  motion.shift = difference(to, motion.turned(from));
  return motion;
}

}  // namespace cutcp
