#include "mesh/spectrum.hpp"

#include <cmath>
#include <numbers>

#include "layout.h"
#include "mesh/quadrature.hpp"
#include "mesh/window.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

using std::numbers::pi;

// The entries of the radial table that the kernel reads below and above a place.
constexpr int entries_below = 2;
constexpr int entries_above = 3;

// The factor that makes up for spreading and interpolating a wave that advances by `angle` from one
// mesh point to the next. Counting its aliases in gives the least squared error.
double sharpening(Window window, double angle) {
  return 1 / window_power(window, angle);
}

// Sharpening as a filter: the weights of the samples 0, 1, 2 ... steps to either side. They fall by
// a sixth a step or more.
std::vector<double> make_sharpening_filter(Window window) {
  constexpr int reach = 128;
  constexpr int angles = 2 * reach;
  std::vector<double> weights(reach);
  for (int n = 0; n < angles; ++n) {
    const double angle = pi * (n + 0.5) / angles;
    const double factor = sharpening(window, angle) / angles;
    for (int step = 0; step < reach; ++step) weights[step] += factor * std::cos(step * angle);
  }
  return weights;
}

// (1 - exp(-x)) / x
double saturation(double x) {
  return x == 0 ? 1 : -std::expm1(-x) / x;
}

// The far field is 2 / √π times the integral of exp(-t² r² - screening² / 4 t²), for t from 0 to
// `rate`. Each octave of t gets the same nodes, down to Gaussians that are wider than the mesh.
std::vector<QuadratureNode> far_field_nodes(double rate, double screening, double longest,
                                            double decay) {
  const std::vector<QuadratureNode> rule = gauss_legendre(static_cast<int>(decay / 3) + 1);
  std::vector<QuadratureNode> nodes;
  for (double high = rate; high > screening / (2 * std::sqrt(decay));) {
    const double low = screening == 0 && high * longest < 1 ? 0 : high / 2;
    for (const auto& [place, weight] : rule) {
      const double t = low + place * (high - low);
      nodes.push_back({t, weight * (high - low) * 2 * std::numbers::inv_sqrtpi *
                              std::exp(-screening * screening / (4 * t * t))});
    }
    high = low;
  }
  return nodes;
}

// The waves 0, 1, 2 ... of exp(-(rate n)²), sharpened and then cut off at half a period. `cosines`
// has those of one period.
std::vector<double> gaussian_waves(Window window, double rate, const std::vector<double>& cosines) {
  static const std::array filters{make_sharpening_filter(Window::kaiser),
                                  make_sharpening_filter(Window::spline)};
  const std::vector<double>& filter = filters[window == Window::kaiser ? 0 : 1];
  const auto reach = static_cast<int>(filter.size());
  const auto period = static_cast<int>(cosines.size());
  const int half = period / 2 + 1;
  std::vector<double> samples(half + reach);
  for (int n = 0; n < half + reach; ++n) samples[n] = std::exp(-rate * rate * n * n);
  std::vector<double> waves(half);
  for (int n = 0; n < half; ++n) {
    double sharp = filter[0] * samples[n];
    for (int step = 1; step < reach; ++step) {
      sharp += filter[step] * (samples[n + step] + samples[std::abs(n - step)]);
    }
    sharp *= (n == 0 ? 1.0 : 2.0) / period;
    for (int k = 0, phase = 0; k < half; ++k, phase += phase + n < period ? n : n - period) {
      waves[k] += sharp * cosines[phase];
    }
  }
  return waves;
}

}  // namespace

// The length in which the radial table measures its wave numbers.
double Spectrum::unit() const {
  return key_.split.is_mesh_alone ? 4 * key_.smear : key_.split.radius;
}

// Ewald's alpha, in 1/Å. The Gaussians' aliases on the mesh then fall as far as their tails do.
double Spectrum::far_field_rate() const {
  return pi / (2 * std::sqrt(gaussian_decay(key_.split.grade)) * key_.split.mesh_spacing);
}

void Spectrum::make_radial_table(const NearPart* near) {
  const double screening2 = std::pow(key_.screening * unit(), 2);
  const double smear2 = std::pow(key_.smear / unit(), 2);
  const double far_width = 1 / std::pow(2 * far_field_rate() * unit(), 2);
  const std::size_t count =
      near != nullptr ? near->waves().size() : wave_table_size(unit() / key_.split.mesh_spacing);
  // What the smooth part lacks of a point charge's 4π / (k² + screening²).
  const auto lacking = [&](std::size_t n, double k2) {
    return near != nullptr ? near->waves()[n] : 2 * pi * smear2 * saturation(k2 * smear2 / 2);
  };
  std::vector<double> table(entries_below + count);
  for (std::size_t n = 0; n < count; ++n) {
    const double k2 = std::pow(static_cast<double>(n) * wave_table_step, 2);
    const double total = k2 + screening2;
    const double whole = key_.periodic ? 1 : -std::expm1(-total * far_width);
    table[entries_below + n] = 4 * pi * whole - total * lacking(n, k2);
  }
  for (int n = 1; n <= entries_below; ++n) table[entries_below - n] = table[entries_below + n];
  table_end_ = count - entries_above;
  radial_table_ = make_table(table, precision_);

  // Without screening, a uniform background cancels a net charge, and the potential's mean is 0.
  const double in_cell = screening2 > 0 ? 4 * pi / screening2 : 2 * pi * smear2;
  const double whole =
      key_.periodic ? in_cell : 4 * pi * far_width * saturation(screening2 * far_width);
  zero_wave_ = (whole - lacking(0, 0)) * unit() * unit();
}

void Spectrum::make_axis_table() {
  const double spacing = key_.split.mesh_spacing;
  const Window window = key_.split.grade.window;
  std::vector<QuadratureNode> nodes;
  if (!key_.periodic) {
    nodes = far_field_nodes(far_field_rate(), key_.screening, spacing * std::ranges::max(periods_),
                            gaussian_decay(key_.split.grade));
  }
  gaussians_ = (nodes.size() + 7) / 8 * 8;
  const std::size_t width = gaussians_ + 1;
  std::vector<double> table;
  for (int axis = 0; axis < 3; ++axis) {
    const int period = periods_[axis];
    const int pairs = period / 2 + 1;
    table.resize(table.size() + width * pairs);
    // The waves are stored from the shortest down.
    const auto row_of = [&](int wave) { return &table[table.size() - width * (wave + 1)]; };
    for (int wave = 0; wave < pairs; ++wave)
      *row_of(wave) = sharpening(window, 2 * pi * wave / period);
    std::vector<double> cosines(period);
    for (int n = 0; n < period; ++n) cosines[n] = std::cos(2 * pi * n / period);
    parallel_for(std::ssize(nodes), [&](std::size_t n) {
      const std::vector<double> waves = gaussian_waves(window, nodes[n].place * spacing, cosines);
      for (int wave = 0; wave < pairs; ++wave) {
        row_of(wave)[1 + n] = waves[wave] * (axis == 0 ? nodes[n].weight : 1);
      }
    });
  }
  axis_table_ = make_table(table, precision_);
}

void Spectrum::update(const MeshLayout& layout, const Split& split, const PotentialForm& form,
                      const NearPart* near) {
  const auto& [x, y, z] = layout.axes;
  const Key key{split, form.screening, form.smear, layout.periodic};
  const std::array periods{x.period, y.period, z.period};
  if (key != key_) radial_table_.reset();
  if (key != key_ || periods != periods_) axis_table_.reset();
  key_ = key;
  periods_ = periods;
  if (!radial_table_) make_radial_table(near);
  if (!axis_table_) make_axis_table();

  const double in_table_steps = unit() / wave_table_step;
  const double inverse_volume =
      std::abs(dot(x.gradient, cross(y.gradient, z.gradient))) / x.period / y.period / z.period;
  level_ = layout.periodic ? zero_wave_ * inverse_volume : 0;
  SpectrumConstants constants{.screening2 = std::pow(form.screening * in_table_steps, 2),
                              .scale = in_table_steps * in_table_steps * inverse_volume,
                              .zero_wave = layout.periodic ? 0 : zero_wave_ * inverse_volume,
                              .table_end = static_cast<double>(table_end_),
                              .gaussians = static_cast<double>(gaussians_)};
  for (int n = 0; n < 9; ++n) {
    const MeshAxis& axis = layout.axes[n / 3];
    constants.steps[n] = 2 * pi * axis.gradient[n % 3] / axis.period * in_table_steps;
  }
  constants_ = reals_of(constants);
}

}  // namespace cutcp
