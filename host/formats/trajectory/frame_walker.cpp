#include "formats/trajectory/frame_walker.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace cutcp {
namespace {

constexpr std::int64_t word = 4;

}  // namespace

FrameWalker::FrameWalker(const std::filesystem::path& path, TrajectoryFormat format)
    : file_(path, std::ios::binary | std::ios::ate), size_(file_.tellg()), format_(format) {
  if (format == TrajectoryFormat::dcd) read_dcd_header();
}

Step FrameWalker::next() {
  if (offset_ == size_) return steps_ < dcd_.frames ? Step::cut_short : Step::end;
  if (format_ == TrajectoryFormat::dcd) return advance(dcd_frame_size());
  if (format_ == TrajectoryFormat::xtc) return advance(xtc_frame_size());
  return next_trr_step();
}

Step FrameWalker::advance(std::int64_t bytes) {
  if (offset_ + bytes > size_) return Step::cut_short;
  offset_ += bytes;
  ++steps_;
  return Step::frame;
}

std::int64_t FrameWalker::integer_at(std::int64_t offset) {
  std::array<char, word> bytes{};
  if (offset + word > size_) return 0;
  if (!file_.seekg(offset).read(bytes.data(), word)) throw InputError("the file cannot be read");
  if (!big_endian_) std::reverse(bytes.begin(), bytes.end());
  std::int64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

// Fortran records: CORD and 20 integers; a title; the atom count; the free atoms, if any are fixed.
void FrameWalker::read_dcd_header() {
  constexpr std::int64_t cord = 0x434F5244;
  if (integer_at(word) != cord) dcd_.marker_size = 2 * word;
  const std::int64_t marker = dcd_.marker_size;
  if (integer_at(marker) != cord) throw InputError("this is not a DCD file");
  big_endian_ = integer_at(marker - word) == 21 * word;

  const auto control = [&](int index) { return integer_at(marker + word + index * word); };
  const bool from_charmm = control(19) != 0;
  dcd_.frames = control(0);
  dcd_.fixed_atoms = control(8);
  dcd_.has_cell = from_charmm && control(10) != 0;
  dcd_.dimensions = from_charmm && control(11) == 1 ? 4 : 3;

  const auto pass_record = [&] {
    offset_ += 2 * marker + integer_at(big_endian_ ? offset_ + marker - word : offset_);
  };
  pass_record();
  pass_record();
  dcd_.atoms = integer_at(offset_ + marker);
  pass_record();
  if (dcd_.fixed_atoms > 0) pass_record();
  if (dcd_.fixed_atoms > dcd_.atoms) throw InputError("the header is damaged");
}

// A record of six doubles for the cell, and one of floats for each dimension.
std::int64_t FrameWalker::dcd_frame_size() const {
  const std::int64_t atoms = steps_ == 0 ? dcd_.atoms : dcd_.atoms - dcd_.fixed_atoms;
  return (dcd_.has_cell ? 2 * dcd_.marker_size + 12 * word : 0) +
         dcd_.dimensions * (2 * dcd_.marker_size + atoms * word);
}

// 14 words, the second of them the atom count. Up to 9 atoms follow as floats. More are compressed:
// 8 words of parameters, a length in bytes, and the data, padded to whole words.
std::int64_t FrameWalker::xtc_frame_size() {
  if (offset_ + word <= size_ && integer_at(offset_) != 1995) {
    throw InputError("this is not the start of an XTC frame");
  }
  const std::int64_t atoms = integer_at(offset_ + word);
  if (atoms <= 9) return (14 + 3 * atoms) * word;
  return (23 + (integer_at(offset_ + 22 * word) + word - 1) / word) * word;
}

// 6 words that name the format, the sizes of 10 blocks, 3 counts, 2 reals, and the blocks.
Step FrameWalker::next_trr_step() {
  enum Field { box = 2, positions = 7, velocities, forces, atoms };
  constexpr std::int64_t header = (6 + 13) * word;
  if (offset_ + header > size_) return Step::cut_short;
  if (integer_at(offset_) != 1993) throw InputError("this is not the start of a TRR frame");

  std::array<std::int64_t, atoms + 1> fields{};
  for (int i = 0; i <= atoms; ++i) fields[i] = integer_at(offset_ + (6 + i) * word);
  // The file does not say whether its reals are floats or doubles; the sizes give it away.
  const std::int64_t vectors = std::max({fields[positions], fields[velocities], fields[forces]});
  const std::int64_t real =
      fields[box] > 0 ? fields[box] / 9 : vectors / std::max<std::int64_t>(3 * fields[atoms], 1);
  const Step step = advance(std::accumulate(fields.begin(), &fields[atoms], header + 2 * real));
  return step == Step::frame && fields[positions] == 0 ? Step::no_positions : step;
}

}  // namespace cutcp
