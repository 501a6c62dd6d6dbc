// Parboil's summary of a map: float32 sum of |V|, uint32 nx * ny, the first plane, the last plane.
#include <cmath>
#include <numeric>

#include "formats/maps/encoder.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

class DatEncoder : public MapEncoder {
 public:
  DatEncoder(OutputFile& file, const MapInfo& info)
      : file_(file), info_(info), plane_sums_(info.lattice.counts[2]) {
    const double bytes = 2.0 * sizeof(float) * static_cast<double>(info.lattice.plane_points());
    file.require_room(bytes);
    require_host_memory(bytes, "a .dat file");
  }

  void append(const Slab& slab) override {
    parallel_for(slab.planes.count,
                 [&](std::int64_t k) { add_plane(slab, slab.planes.first + static_cast<int>(k)); });
  }

  void finish() override {
    const struct {
      float sum;
      std::uint32_t plane_points;
    } header{static_cast<float>(std::accumulate(plane_sums_.begin(), plane_sums_.end(), 0.0)),
             static_cast<std::uint32_t>(info_.lattice.plane_points())};
    file_.write(std::as_bytes(std::span(&header, 1)));
    file_.write(std::as_bytes(std::span(first_plane_)));
    file_.write(std::as_bytes(std::span(last_plane_)));
  }

 private:
  void add_plane(const Slab& slab, int k) {
    for_each_piece<float>(info_, slab, k, [&](std::span<const float> piece) {
      plane_sums_[k] += std::transform_reduce(piece.begin(), piece.end(), 0.0, std::plus(),
                                              [](double value) { return std::abs(value); });
      if (k == 0) first_plane_.insert(first_plane_.end(), piece.begin(), piece.end());
      if (k == info_.lattice.counts[2] - 1) {
        last_plane_.insert(last_plane_.end(), piece.begin(), piece.end());
      }
    });
  }

  OutputFile& file_;
  const MapInfo& info_;
  std::vector<double> plane_sums_;
  std::vector<float> first_plane_;
  std::vector<float> last_plane_;
};

}  // namespace

std::unique_ptr<MapEncoder> make_dat_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<DatEncoder>(file, info);
}

}  // namespace cutcp
