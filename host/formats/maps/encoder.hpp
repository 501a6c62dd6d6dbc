// What the map formats share. Each has one MapEncoder.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "cutcp/map_file.hpp"
#include "formats/text/text_output.hpp"
#include "support/output_file.hpp"

namespace cutcp {

static_assert(std::endian::native == std::endian::little,
              "the binary formats are written as they lie in memory");

/// All that is known of a map file before its values.
struct MapInfo {
  Lattice lattice;
  Precision precision;
  Compression compression;
  MapFileOptions options;

  /// What values are multiplied by on their way out.
  double factor() const { return options.units ? options.units->factor() : 1; }
  /// Quantity and unit, settings, remark and source: a few lines of ASCII, none over 76 characters.
  std::vector<std::string> description() const;
};

/// A constructor checks that disk and memory have room. Then come all planes in order, and
/// finish(). The bytes written never depend on how the planes were cut into slabs.
class MapEncoder {
 public:
  virtual ~MapEncoder() = default;
  virtual void append(const Slab& slab) = 0;
  virtual void finish() = 0;
};

// Both arguments outlive the encoder.
std::unique_ptr<MapEncoder> make_cube_encoder(OutputFile& file, const MapInfo& info);
std::unique_ptr<MapEncoder> make_dat_encoder(OutputFile& file, const MapInfo& info);
std::unique_ptr<MapEncoder> make_dx_encoder(OutputFile& file, const MapInfo& info);
std::unique_ptr<MapEncoder> make_mrc_encoder(OutputFile& file, const MapInfo& info);
std::unique_ptr<MapEncoder> make_npy_encoder(OutputFile& file, const MapInfo& info);
std::unique_ptr<MapEncoder> make_png_encoder(OutputFile& file, const MapInfo& info);

/// Calls take(std::span<const Out>) with plane `k` of the lattice, in the output's unit and in
/// pieces that fit the cache. The pieces are the same whichever slab holds the plane.
template <class Out, class Take>
void for_each_piece(const MapInfo& info, const Slab& slab, int k, const Take& take) {
  constexpr std::size_t piece_size = 1 << 16;
  const std::size_t plane_size = info.lattice.plane_points();
  const double factor = info.factor();
  std::vector<Out> converted;
  std::visit(
      [&]<class In>(std::span<const In> values) {
        const auto plane = values.subspan((k - slab.planes.first) * plane_size, plane_size);
        for (std::size_t first = 0; first < plane_size; first += piece_size) {
          const auto piece = plane.subspan(first, std::min(piece_size, plane_size - first));
          if constexpr (std::is_same_v<In, Out>) {
            if (factor == 1) {
              take(piece);
              continue;
            }
          }
          converted.resize(piece.size());
          std::transform(piece.begin(), piece.end(), converted.begin(),
                         [=](In value) { return static_cast<Out>(value * factor); });
          take(std::span<const Out>(converted));
        }
      },
      slab.values);
}

}  // namespace cutcp
