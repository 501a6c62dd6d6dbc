// What .dx and .cube share: values as text, with z fastest.
#pragma once

#include <cstdint>
#include <memory>

#include "formats/map_encoder.hpp"

namespace cutcp {

/// The first row of such a file needs every plane, so the whole map waits in memory.
class TextMapEncoder : public MapEncoder {
 public:
  TextMapEncoder(OutputFile& file, const MapInfo& info);

  void append(const Slab& slab) override;

 protected:
  /// Writes all values, `per_line` to a line. Each run of `run_length` values ends its last line.
  void write_values(int per_line, std::int64_t run_length);

  const MapInfo& info_;
  TextOutput output_;

 private:
  std::unique_ptr<float[]> values_;  ///< in the file's order and unit
};

}  // namespace cutcp
