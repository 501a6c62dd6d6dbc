// OpenDX, as APBS writes it. Viewers match the header word for word: PyMOL crashes on two spaces.
#include <fmt/core.h>

#include "formats/text_map_encoder.hpp"

namespace cutcp {
namespace {

constexpr std::string_view trailer = R"(attribute "dep" string "positions"
object "regular positions regular connections" class field
component "positions" value 1
component "connections" value 2
component "data" value 3
)";

std::string dx_header(const MapInfo& info) {
  const auto& [origin, counts, spacing] = info.lattice;
  std::string text;
  for (const std::string& line : info.description()) text += fmt::format("# {}\n", line);
  return text + fmt::format(
                    "object 1 class gridpositions counts {0} {1} {2}\n"
                    "origin {3} {4} {5}\n"
                    "delta {6} 0 0\n"
                    "delta 0 {6} 0\n"
                    "delta 0 0 {6}\n"
                    "object 2 class gridconnections counts {0} {1} {2}\n"
                    "object 3 class array type double rank 0 items {7} data follows\n",
                    counts[0], counts[1], counts[2], origin[0], origin[1], origin[2], spacing,
                    info.lattice.points());
}

class DxEncoder : public TextMapEncoder {
 public:
  using TextMapEncoder::TextMapEncoder;

  void finish() override {
    output_.write(dx_header(info_));
    write_values(3, info_.lattice.points());
    output_.write(trailer);
  }
};

}  // namespace

std::unique_ptr<MapEncoder> make_dx_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<DxEncoder>(file, info);
}

}  // namespace cutcp
