#include "mesh/spectrum.hpp"

#include <cmath>
#include <numbers>

#include "model/cell.hpp"
#include "model/vec3.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

using std::numbers::pi;

// The factor that makes up for spreading and interpolating a wave that advances by `angle` from one
// mesh point to the next. Counting its aliases in gives the least squared error.
double sharpening(double angle) {
  if (angle == 0) return 1;
  double blur = 0;
  for (int alias = -6; alias <= 6; ++alias) {
    blur += std::pow(std::sin(angle / 2) / (angle / 2 + pi * alias), 2 * spline_width);
  }
  return 1 / blur;
}

// ---- In a cell: each wave's value is known ----

void fill_periodic(const MeshLayout& layout, const NearPart& near, double radius, double volume,
                   Reals& spectrum) {
  const auto& axes = layout.axes;
  std::array<std::vector<double>, 3> factors;
  std::array<Vec3, 3> steps{};  // of the wave vector, in radii
  for (int edge = 0; edge < 3; ++edge) {
    const double angle = 2 * pi / axes[edge].period;
    for (int n = 0; n + 1 < axes[edge].waves(); ++n) factors[edge].push_back(sharpening(angle * n));
    factors[edge].push_back(0);  // The shortest wave cannot tell its direction.
    for (int axis = 0; axis < 3; ++axis)
      steps[edge][axis] = angle * radius * axes[edge].gradient[axis];
  }
  parallel_for(axes[2].waves(), [&](std::int64_t plane) {
    const auto z = static_cast<int>(plane);
    std::size_t index = std::size_t{4} * z * axes[1].waves() * axes[0].waves();
    for (int y = 0; y < axes[1].waves(); ++y) {
      for (int x = 0; x < axes[0].waves(); ++x) {
        const double scale = x + y + z == 0 ? 0
                                            : factors[0][x] * factors[1][y] * factors[2][z] *
                                                  radius * radius / volume;
        for (const auto& [a, b] : {std::pair(x, y), {-x, y}, {x, -y}, {-x, -y}}) {
          Vec3 k{};
          for (int axis = 0; axis < 3; ++axis)
            k[axis] = a * steps[0][axis] + b * steps[1][axis] + z * steps[2][axis];
          spectrum.set(index++, scale * near.smooth_wave(length(k)));
        }
      }
    }
  });
}

// ---- With open boundaries: sample the smooth part, sharpen it, cut it to a period, transform it
// ----

// Sharpening as a filter: the weights of the samples 0, 1, 2 ... steps to either side. They fall by
// a quarter a step.
std::vector<double> sharpening_filter() {
  constexpr int reach = 128;
  constexpr int angles = 4 * reach;
  std::vector<double> weights(reach);
  for (int n = 0; n < angles; ++n) {
    const double angle = pi * (n + 0.5) / angles;
    const double factor = sharpening(angle) / angles;
    for (int step = 0; step < reach; ++step) weights[step] += factor * std::cos(step * angle);
  }
  return weights;
}

// The matrix [sample][wave] that does the last three steps along one axis, for an even function.
// Past their end, the samples are mirrored.
std::vector<double> open_transform(const MeshAxis& axis, int samples,
                                   const std::vector<double>& filter) {
  const int waves = axis.waves();
  const auto reach = static_cast<int>(filter.size());
  std::vector<double> matrix(static_cast<std::size_t>(samples) * waves);
  std::vector<double> cosines(waves);
  for (int point = 0; point < waves; ++point) {
    const double weight = (point == 0 || point == waves - 1 ? 1.0 : 2.0) / axis.period;
    for (int k = 0; k < waves; ++k)
      cosines[k] = weight * std::cos(2 * pi * (k * point % axis.period) / axis.period);
    for (int step = 1 - reach; step < reach; ++step) {
      const int folded = std::abs(point + step) % (2 * samples - 2);
      double* const row =
          &matrix[std::size_t{1} * std::min(folded, 2 * samples - 2 - folded) * waves];
      for (int k = 0; k < waves; ++k) row[k] += filter[std::abs(step)] * cosines[k];
    }
  }
  return matrix;
}

// Multiplies along the slowest axis, which is `samples` long, and makes it the fastest.
std::vector<double> transform_slowest(const std::vector<double>& values,
                                      const std::vector<double>& matrix, std::size_t samples) {
  const std::size_t lines = values.size() / samples;
  const std::size_t waves = matrix.size() / samples;
  std::vector<double> result(lines * waves);
  in_chunks(lines, 16, [&](std::size_t first, std::size_t end) {
    for (std::size_t sample = 0; sample < samples; ++sample) {
      for (std::size_t line = first; line < end; ++line) {
        const double value = values[sample * lines + line];
        for (std::size_t k = 0; k < waves; ++k)
          result[line * waves + k] += value * matrix[sample * waves + k];
      }
    }
  });
  return result;
}

void fill_open(const MeshLayout& layout, const NearPart& near, double radius, double tolerance,
               Reals& spectrum) {
  // The filter must not see the mirror from any distance that is used.
  const int spare = static_cast<int>(-8 * std::log10(tolerance)) - spline_width;
  std::array<int, 3> samples{};
  for (int axis = 0; axis < 3; ++axis) samples[axis] = layout.axes[axis].waves() + spare;
  const double step = 1 / (layout.axes[0].gradient[0] * radius);

  std::vector<double> values(std::size_t{1} * samples[0] * samples[1] * samples[2]);
  parallel_for(samples[2], [&](std::int64_t z) {
    std::size_t index = z * samples[1] * samples[0];
    for (std::int64_t y = 0; y < samples[1]; ++y) {
      for (std::int64_t x = 0; x < samples[0]; ++x) {
        values[index++] = near.smooth(step * std::sqrt(x * x + y * y + z * z)) / radius;
      }
    }
  });
  const std::vector<double> filter = sharpening_filter();
  for (const int axis : {2, 1, 0}) {
    values = transform_slowest(values, open_transform(layout.axes[axis], samples[axis], filter),
                               samples[axis]);
  }
  for (std::size_t index = 0; index < 4 * values.size(); ++index)
    spectrum.set(index, values[index / 4]);
}

}  // namespace

Reals make_spectrum(const MeshLayout& layout, const NearPart& near, double radius,
                    const Settings& settings, Precision precision) {
  Reals spectrum(precision, layout.sizes(0, precision).spectrum / value_size(precision));
  if (settings.cell) {
    fill_periodic(layout, near, radius, volume_of(*settings.cell), spectrum);
  } else {
    fill_open(layout, near, radius, settings.tolerance, spectrum);
  }
  return spectrum;
}

}  // namespace cutcp
