// NumPy's array file, version 1.0. Fortran order gives array[ix, iy, iz] with x fastest.
#include <fmt/core.h>

#include "formats/maps/encoder.hpp"

namespace cutcp {
namespace {

// The magic string and version, the length of the rest as a uint16, and a padded dictionary.
std::string header(const MapInfo& info) {
  constexpr std::size_t length = 128 - 10;  // the data starts at a multiple of 64 bytes
  const auto [nx, ny, nz] = info.lattice.counts;
  const std::string dictionary =
      fmt::format("{{'descr': '<f{}', 'fortran_order': True, 'shape': ({}, {}, {}), }}",
                  value_size(info.precision), nx, ny, nz);
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, length, 0} +
         fmt::format("{:{}}\n", dictionary, length - 1);
}

template <class Real>
class NpyEncoder : public MapEncoder {
 public:
  NpyEncoder(OutputFile& file, const MapInfo& info) : file_(file), info_(info) {
    file.require_room(static_cast<double>(info.lattice.points() * sizeof(Real)));
    file.write(header(info));
  }

  void append(const Slab& slab) override {
    for (int k = slab.planes.first; k < slab.planes.end(); ++k) {
      for_each_piece<Real>(info_, slab, k,
                           [&](std::span<const Real> piece) { file_.write(std::as_bytes(piece)); });
    }
  }

  void finish() override {}

 private:
  OutputFile& file_;
  const MapInfo& info_;
};

}  // namespace

std::unique_ptr<MapEncoder> make_npy_encoder(OutputFile& file, const MapInfo& info) {
  if (info.precision == Precision::float64) return std::make_unique<NpyEncoder<double>>(file, info);
  return std::make_unique<NpyEncoder<float>>(file, info);
}

}  // namespace cutcp
