// What each wave of the mesh is multiplied by: the Fourier transform of the smooth part, sharpened
// to make up for the blur of the window. The host makes small tables, and make_spectrum in
// kernels/convolve.cl puts them together, so a cell that changes costs the host nothing:
//
//   spectrum(k) = sharpening(x) sharpening(y) sharpening(z) scale table(|k|) / (k² + screening²)
//                 + the sum over n of gaussian_n(x) gaussian_n(y) gaussian_n(z)
//
// In a cell the first line is all. With open boundaries it would add the images of the mesh's own
// period, so the far field is taken out of it: Ewald's smooth part, as wide as the mesh can
// resolve. That is an integral over Gaussians exp(-t² r²), and a Gaussian is a product over the
// axes. So each node of a quadrature can be sharpened, cut off at half a period and transformed one
// axis at a time.
#pragma once

#include "compute/device_array.hpp"
#include "mesh/layout.hpp"
#include "mesh/near_part.hpp"

namespace cutcp {

class Spectrum {
 public:
  explicit Spectrum(Precision precision) : precision_(precision) {}

  /// Makes only those tables again that have changed. `near` is null if the mesh sums all.
  void update(const MeshLayout& layout, const Split& split, const PotentialForm& form,
              const NearPart* near);

  /// As SpectrumConstants in the kernel.
  const std::vector<double>& constants() const { return constants_; }
  const RealTable& radial_table() const { return radial_table_; }
  const RealTable& axis_table() const { return axis_table_; }
  /// In a cell, the potential of the wave 0 for each unit of net charge. The spectrum leaves it
  /// out, since rounding would show in it.
  double level() const { return level_; }

 private:
  // All that the tables depend on, beside the periods.
  struct Key {
    Split split;
    double screening = 0;
    double smear = 0;
    bool periodic = false;

    bool operator==(const Key&) const = default;
  };

  void make_radial_table(const NearPart* near);
  void make_axis_table();
  double far_field_rate() const;
  double unit() const;

  Precision precision_;
  Key key_;
  std::array<int, 3> periods_{};
  RealTable radial_table_;
  RealTable axis_table_;
  std::size_t table_end_ = 0;
  std::size_t gaussians_ = 0;
  double zero_wave_ = 0;  // of the smooth part less the far field, in Å²
  std::vector<double> constants_;
  double level_ = 0;
};

}  // namespace cutcp
