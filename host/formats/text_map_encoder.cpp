#include "formats/text_map_encoder.hpp"

#include <fmt/core.h>

#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {

TextMapEncoder::TextMapEncoder(OutputFile& file, const MapInfo& info)
    : info_(info), output_(file, info.compression) {
  const auto points = static_cast<double>(info.lattice.points());
  require_host_memory(points * sizeof(float),
                      fmt::format("'{}' (unlike .mrc and .npy, which are written slab by slab)",
                                  file.path().string()));
  // What gzip leaves cannot be known: a map may be nearly all zeros.
  if (info.compression == Compression::none) file.require_room(points * (max_value_width + 1));
  values_.reset(new float[info.lattice.points()]);
}

void TextMapEncoder::append(const Slab& slab) {
  const std::int64_t nx = info_.lattice.counts[0];
  const std::int64_t ny = info_.lattice.counts[1];
  const std::int64_t nz = info_.lattice.counts[2];
  const double factor = info_.factor();
  std::visit(
      [&](auto source) {
        // With y outermost, the cache lines that one x reads serve the next fifteen too.
        parallel_for(ny, [&](std::int64_t j) {
          for (std::int64_t i = 0; i < nx; ++i) {
            float* row = &values_[(i * ny + j) * nz + slab.planes.first];
            for (std::int64_t k = 0; k < slab.planes.count; ++k) {
              row[k] = static_cast<float>(source[(k * ny + j) * nx + i] * factor);
            }
          }
        });
      },
      slab.values);
}

void TextMapEncoder::write_values(int per_line, std::int64_t run_length) {
  output_.write_items(info_.lattice.points(),
                      [&](std::int64_t first, std::int64_t end, std::string& text) {
                        text.resize((end - first) * (max_value_width + 1));
                        char* out = text.data();
                        std::int64_t in_run = first % run_length;
                        std::int64_t in_line = in_run % per_line;
                        for (const float value : std::span(&values_[first], end - first)) {
                          out = print_value(out, value);
                          if (++in_run == run_length) in_run = 0;
                          if (++in_line == per_line || in_run == 0) in_line = 0;
                          *out++ = in_line == 0 ? '\n' : ' ';
                        }
                        text.resize(out - text.data());
                      });
}

}  // namespace cutcp
