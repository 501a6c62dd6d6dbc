// MRC2014: a header of 1024 bytes, then float32 values with x fastest.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "cutcp/error.hpp"
#include "formats/maps/encoder.hpp"

namespace cutcp {
namespace {

struct Header {
  std::array<std::int32_t, 3> counts{};
  std::int32_t mode = 2;  // float32
  // Left at 0: given both these and the origin, some readers shift the map twice.
  std::array<std::int32_t, 3> start{};
  std::array<std::int32_t, 3> cell_counts{};
  std::array<float, 3> cell_lengths{};
  std::array<float, 3> cell_angles{90, 90, 90};
  std::array<std::int32_t, 3> axes{1, 2, 3};
  float minimum = std::numeric_limits<float>::infinity();
  float maximum = -std::numeric_limits<float>::infinity();
  float mean = 0;
  std::int32_t space_group = 1;
  std::int32_t extended_header_bytes = 0;
  std::array<std::int32_t, 3> extra_before_version{};
  std::int32_t version = 20140;
  std::array<std::int32_t, 21> extra_after_version{};
  std::array<float, 3> origin{};
  std::array<char, 4> signature{'M', 'A', 'P', ' '};
  std::array<char, 4> machine_stamp{0x44, 0x44, 0, 0};  // little-endian
  float rms_deviation = 0;
  std::int32_t label_count = 0;
  std::array<std::array<char, 80>, 10> labels{};
};
static_assert(sizeof(Header) == 1024);

Header header_without_totals(const MapInfo& info) {
  Header header;
  for (int axis = 0; axis < 3; ++axis) {
    header.counts[axis] = header.cell_counts[axis] = info.lattice.counts[axis];
    header.cell_lengths[axis] =
        static_cast<float>(info.lattice.counts[axis] * info.lattice.spacing);
    header.origin[axis] = static_cast<float>(info.lattice.origin[axis]);
  }
  for (const std::string& line : info.description()) {
    auto& label = header.labels[header.label_count++];
    label.fill(' ');
    line.copy(label.data(), label.size());
  }
  return header;
}

class MrcEncoder : public MapEncoder {
 public:
  MrcEncoder(OutputFile& file, const MapInfo& info)
      : file_(file), info_(info), header_(header_without_totals(info)) {
    if (!file.can_seek()) {
      throw InputError(
          fmt::format("cannot write '{}': the header of an .mrc file comes last, so it cannot go "
                      "to a pipe; .npy can",
                      file.path().string()));
    }
    file.require_room(static_cast<double>(info.lattice.points() * sizeof(float)));
    file.write(std::as_bytes(std::span(&header_, 1)));
  }

  void append(const Slab& slab) override {
    for (int k = slab.planes.first; k < slab.planes.end(); ++k) {
      for_each_piece<float>(info_, slab, k, [&](std::span<const float> piece) {
        add_to_totals(piece);
        file_.write(std::as_bytes(piece));
      });
    }
  }

  void finish() override {
    const auto points = static_cast<double>(info_.lattice.points());
    const double offset = sum_ / points;
    const double variance = sum_of_squares_ / points - offset * offset;
    header_.mean = static_cast<float>(pivot_.value_or(0) + offset);
    header_.rms_deviation = static_cast<float>(std::sqrt(std::max(variance, 0.0)));
    file_.write_at(0, std::as_bytes(std::span(&header_, 1)));
  }

 private:
  void add_to_totals(std::span<const float> piece) {
    const double pivot = pivot_.value_or(piece[0]);
    pivot_ = pivot;
    const auto sum_of = [&](auto term) {
      return std::transform_reduce(piece.begin(), piece.end(), 0.0, std::plus(), term);
    };
    sum_ += sum_of([=](float value) { return value - pivot; });
    sum_of_squares_ += sum_of([=](float value) { return (value - pivot) * (value - pivot); });
    const auto lower = [](float a, float b) { return std::min(a, b); };
    const auto higher = [](float a, float b) { return std::max(a, b); };
    header_.minimum = std::reduce(piece.begin(), piece.end(), header_.minimum, lower);
    header_.maximum = std::reduce(piece.begin(), piece.end(), header_.maximum, higher);
  }

  OutputFile& file_;
  const MapInfo& info_;
  Header header_;
  // The sums are of differences from the first value, lest a large mean drown a small variance.
  std::optional<double> pivot_;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

}  // namespace

std::unique_ptr<MapEncoder> make_mrc_encoder(OutputFile& file, const MapInfo& info) {
  return std::make_unique<MrcEncoder>(file, info);
}

}  // namespace cutcp
