// A picture of one lattice plane, whose points are picked from the slabs as they pass.
#include "formats/maps/png.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "formats/maps/encoder.hpp"
#include "formats/picture/slice_picture.hpp"
#include "formats/text/ascii.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

// A wider slice shows only every second point, or every third, and so on.
constexpr int max_samples = 2000;
constexpr std::string_view axis_names = "xyz";

int nearest_plane(const Lattice& lattice, const Slice& slice) {
  require_range("the axis of a slice", slice.axis, 0, 2);
  const int count = lattice.counts[slice.axis];
  if (!slice.position) return count / 2;
  const double place = (*slice.position - lattice.origin[slice.axis]) / lattice.spacing;
  const double plane = std::clamp(std::round(place), 0.0, count - 1.0);
  // A position halfway between two planes must still meet the one that lattice_for_files() keeps.
  if (std::abs(place - plane) < 0.5 + 1e-6) return static_cast<int>(plane);
  throw InputError(
      fmt::format("`slice` {0}={1} misses the lattice, where {0} runs from {2:.9g} to {3:.9g}",
                  axis_names[slice.axis], *slice.position, lattice.origin[slice.axis],
                  lattice.extent().high[slice.axis]));
}

// Lattice points to a sample.
int stride_of(const Lattice& lattice, int normal) {
  const int longest = std::max(lattice.counts[(normal + 1) % 3], lattice.counts[(normal + 2) % 3]);
  return (longest - 1) / max_samples + 1;
}

class PngEncoder : public MapEncoder {
 public:
  PngEncoder(OutputFile& file, const MapInfo& info)
      : file_(file),
        info_(info),
        normal_(info.options.slice.axis),
        plane_(nearest_plane(info.lattice, info.options.slice)),
        across_(normal_ == 0 ? 1 : 0),
        up_(normal_ == 2 ? 1 : 2),
        stride_(stride_of(info.lattice, normal_)) {
    picture_.axes = {sampled_axis(across_), sampled_axis(up_)};
    picture_.step = stride_ * info.lattice.spacing;
  }

  void append(const Slab& slab) override {
    const std::int64_t nx = info_.lattice.counts[0];
    const std::int64_t ny = info_.lattice.counts[1];
    const double factor = info_.factor();
    std::array<int, 3> point{};
    point[normal_] = plane_;
    // Rows of the picture arrive in order, whether z runs up it or through it.
    for (; next_row_ < picture_.axes[1].samples; ++next_row_) {
      point[up_] = next_row_ * stride_;
      if (point[2] >= slab.planes.end()) return;
      for (int column = 0; column < picture_.axes[0].samples; ++column) {
        point[across_] = column * stride_;
        const std::int64_t index = ((point[2] - slab.planes.first) * ny + point[1]) * nx + point[0];
        const double value =
            std::visit([&](auto all) -> double { return all[index]; }, slab.values);
        picture_.values.push_back(static_cast<float>(value * factor));
      }
    }
  }

  void finish() override {
    // Rounded, or a plane through the origin might be named 1.8e-15. Adding 0 turns -0 into 0.
    const double position = info_.lattice.position(plane_, plane_, plane_)[normal_];
    picture_.title =
        fmt::format("{} = {:.9g} Å", axis_names[normal_], std::round(position * 1e6) / 1e6 + 0.0);
    if (info_.options.units) picture_.unit = info_.options.units->symbol();
    picture_.notes = info_.description();
    file_.write(picture_.draw().png());
  }

 private:
  PictureAxis sampled_axis(int axis) const {
    return {axis_names[axis], (info_.lattice.counts[axis] - 1) / stride_ + 1,
            info_.lattice.origin[axis]};
  }

  OutputFile& file_;
  const MapInfo& info_;
  int normal_;  ///< the axis that the slice cuts
  int plane_;   ///< its index on that axis
  int across_;  ///< the axis that runs to the right
  int up_;
  int stride_;  ///< lattice points to a sample
  int next_row_ = 0;
  SlicePicture picture_;
};

}  // namespace

Lattice lattice_for_files(const Lattice& lattice, std::span<const std::string> paths,
                          const MapFileOptions& options) {
  const auto is_picture = [&](const std::string& path) {
    return ends_with_word(options.format.empty() ? path : options.format, ".png");
  };
  if (paths.empty() || !std::ranges::all_of(paths, is_picture)) return lattice;

  constexpr double max_spacing = 10;
  const Slice& slice = options.slice;
  const int plane = nearest_plane(lattice, slice);
  Lattice part = lattice;
  part.origin[slice.axis] = lattice.position(plane, plane, plane)[slice.axis];
  part.counts[slice.axis] = 1;
  const int stride = stride_of(lattice, slice.axis);
  if (stride * lattice.spacing > max_spacing) return part;
  part.spacing *= stride;
  for (int& count : part.counts) count = (count - 1) / stride + 1;
  return part;
}

std::unique_ptr<MapEncoder> make_png_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<PngEncoder>(file, info);
}

}  // namespace cutcp
