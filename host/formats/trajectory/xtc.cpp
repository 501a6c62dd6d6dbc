// GROMACS's XTC. Each frame is big-endian:
//
//   1995 | atoms | step, time | box | atoms again
//   up to 9 atoms:  their positions as floats
//   more:           grid points per nm | lowest, highest point | bits of a step | bytes | the bits
//
// The bits hold groups of atoms, on a grid. A group has one atom in full, and reaches each other
// atom by a short step from the one before:
//
//   a point in the frame's box | 1 bit: a code follows | 5 bits: the code | the steps
//
// The code is 3 times the number of steps, plus 0, 1 or 2 if later groups' steps have one bit
// fewer, as many, or one more. A group without a code has as many steps as the one before.
#include <algorithm>
#include <bit>

#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {
namespace {

using GridPoint = std::array<std::int64_t, 3>;

// A step of n bits is a point in a cube whose side is about 2^(n/3). The format fixes these values,
// three of which (5060, 524287 and 8388607) are off the rule.
constexpr int least_step_bits = 9;
constexpr std::array<std::int64_t, 64> step_cube_sides{
    8,       10,       12,       16,      20,      25,      32,      40,      50,      64,
    80,      101,      128,      161,     203,     256,     322,     406,     512,     645,
    812,     1024,     1290,     1625,    2048,    2580,    3250,    4096,    5060,    6501,
    8192,    10321,    13003,    16384,   20642,   26007,   32768,   41285,   52015,   65536,
    82570,   104031,   131072,   165140,  208063,  262144,  330280,  416127,  524287,  660561,
    832255,  1048576,  1321122,  1664510, 2097152, 2642245, 3329021, 4194304, 5284491, 6658042,
    8388607, 10568983, 13316085, 16777216};

// A box whose points are packed as (x * sides[1] + y) * sides[2] + z.
struct PackedBox {
  PackedBox() = default;
  constexpr PackedBox(const GridPoint& its_sides, int its_bits)
      : sides(its_sides),
        bits(its_bits),
        inverse_row(1.0 / static_cast<double>(sides[2])),
        inverse_plane(inverse_row / static_cast<double>(sides[1])),
        whole_bytes((std::uint64_t{1} << (bits & 56)) - 1),
        bits_left(((std::uint64_t{1} << bits % 8) - 1) << (bits & 56)),
        spare_bits(8 - bits % 8) {}

  GridPoint sides{};
  int bits = 0;
  double inverse_row = 0, inverse_plane = 0;
  // A packed point's whole bytes come first, from the lowest up, and then the bits that are left.
  std::uint64_t whole_bytes = 0, bits_left = 0;
  int spare_bits = 0;
};

constexpr auto step_cubes = [] {
  std::array<PackedBox, step_cube_sides.size()> cubes{};
  for (int n = 0; n < std::ssize(cubes); ++n) {
    const std::int64_t side = step_cube_sides[n];
    cubes[n] = {{side, side, side}, least_step_bits + n};
  }
  return cubes;
}();

void require_intact(bool condition) {
  if (!condition) throw InputError("the frame is damaged: its compressed positions do not decode");
}

// Most significant bit first. It loads 8 bytes at a time, and checks for the end once a group.
class BitReader {
 public:
  /// More than a group's bytes, and the 8 that are loaded.
  static constexpr std::size_t padding = 128;

  /// The data is followed by that many more bytes.
  explicit BitReader(std::string_view padded)
      : bytes_(padded.data()), size_(padded.size() - padding) {}

  bool is_past_end() const { return position_ > 8 * size_; }
  bool at_end() const { return (position_ + 7) / 8 == size_; }

  /// From 1 to 56 bits.
  std::uint64_t take(int count) { return take_word(count) >> (64 - count); }

  GridPoint take_point(const PackedBox& box) {
    if (box.bits > 48) [[unlikely]]
      return take_long_point(box);
    const std::uint64_t bytes = reversed_bytes(take_word(box.bits));
    const auto packed = static_cast<std::int64_t>((bytes & box.whole_bytes) |
                                                  (bytes >> box.spare_bits & box.bits_left));
    // Multiplying is faster than dividing. With the half, rounding cannot carry a quotient of so
    // few bits past a whole number.
    const double middle = static_cast<double>(packed) + 0.5;
    const auto plane = static_cast<std::int64_t>(middle * box.inverse_plane);
    const auto row = static_cast<std::int64_t>(middle * box.inverse_row);
    return {plane, row - plane * box.sides[1], packed - row * box.sides[2]};
  }

 private:
  // It may have up to 72 bits, and is divided in two parts.
  GridPoint take_long_point(const PackedBox& box) {
    std::uint64_t low = 0, high = 0;
    for (int done = 0; done < box.bits; done += 8) {
      const std::uint64_t byte = take(std::min(8, box.bits - done));
      (done < 32 ? low : high) |= byte << (done < 32 ? done : done - 32);
    }
    const std::uint64_t y_side = box.sides[1], z_side = box.sides[2];
    const std::uint64_t rest = high % z_side << 32 | low;
    const std::uint64_t row = (high / z_side << 32) + rest / z_side;
    return {static_cast<std::int64_t>(row / y_side), static_cast<std::int64_t>(row % y_side),
            static_cast<std::int64_t>(rest % z_side)};
  }

  // The bits are the word's highest.
  std::uint64_t take_word(int count) {
    const auto word = load_number<std::uint64_t>(bytes_ + position_ / 8, std::endian::big);
    return word << std::exchange(position_, position_ + count) % 8;
  }

  const char* bytes_;
  std::size_t size_;
  std::size_t position_ = 0;  // in bits
};

// The grid points of some groups, each axis by itself, so that vector instructions can scale them.
struct Points {
  static constexpr std::size_t most = 128;
  static constexpr std::size_t largest_group = 1 + 31 / 3;

  std::array<std::array<std::uint32_t, most>, 3> along;

  void set(std::size_t n, const GridPoint& point) {
    for (int axis = 0; axis < 3; ++axis) along[axis][n] = static_cast<std::uint32_t>(point[axis]);
  }
};

// The box of grid points that holds a frame's atoms. Points are counted from its lowest corner.
class Grid {
 public:
  explicit Grid(BinaryFile& file) {
    const auto points_per_nanometre = file.read<float>();
    require_intact(points_per_nanometre > 0);
    spacing_ = 1 / points_per_nanometre;
    for (std::int64_t& lowest : lowest_) lowest = file.read();
    GridPoint sides{};
    for (int axis = 0; axis < 3; ++axis) sides[axis] = file.read() - lowest_[axis] + 1;
    require_intact(std::ranges::min(sides) > 0);
    box_ = {sides, 0};
    if (std::ranges::max(sides) >= 1 << 24) return;
    // The bits of the product of the sides, which may outgrow 64.
    const auto plane = static_cast<std::uint64_t>(sides[0] * sides[1]);
    const std::uint64_t low = (plane & 0xff) * sides[2],
                        high = (plane >> 8) * sides[2] + (low >> 8);
    box_ = {sides, static_cast<int>(high > 0 ? 8 + std::bit_width(high) : std::bit_width(low))};
  }

  GridPoint take_point(BitReader& bits) const {
    if (box_.bits > 0) return bits.take_point(box_);
    GridPoint point = box_.sides;
    for (std::int64_t& x : point) {
      x = static_cast<std::int64_t>(bits.take(static_cast<int>(std::bit_width<std::uint64_t>(x))));
    }
    return point;
  }

  /// In Å. They are rounded to floats in nm first, which gives the same bits as GROMACS.
  void set_positions(const Points& points, std::span<Atom> atoms) const {
    std::array<std::array<double, Points::most>, 3> positions;
    for (int axis = 0; axis < 3; ++axis) {
      const auto lowest = static_cast<std::uint32_t>(lowest_[axis]);
      const auto last = static_cast<std::uint32_t>(box_.sides[axis] - 1);
      int outside = 0;
      for (std::size_t n = 0; n < atoms.size(); ++n) {
        const std::uint32_t point = points.along[axis][n];
        outside |= static_cast<int>(point > last);
        const float nanometres =
            static_cast<float>(static_cast<std::int32_t>(lowest + point)) * spacing_;
        positions[axis][n] = angstroms_per_nanometre * nanometres;
      }
      require_intact(outside == 0);
    }
    for (std::size_t n = 0; n < atoms.size(); ++n)
      atoms[n].position = {positions[0][n], positions[1][n], positions[2][n]};
  }

 private:
  float spacing_ = 0;  ///< in nm
  GridPoint lowest_{};
  PackedBox box_;  ///< without bits if it is so long that x, y and z are stored apart
};

const PackedBox& step_cube(std::int64_t bits) {
  require_intact(bits >= least_step_bits && bits - least_step_bits < std::ssize(step_cubes));
  return step_cubes[bits - least_step_bits];
}

GridPoint step_from(GridPoint point, BitReader& bits, const PackedBox& cube) {
  const GridPoint step = bits.take_point(cube);
  for (int axis = 0; axis < 3; ++axis) point[axis] += step[axis] - (cube.sides[0] >> 1);
  return point;
}

// Any call would move the reader out of its registers.
[[gnu::flatten]] void decode_groups(BitReader bits, const Grid grid, std::int64_t step_bits,
                                    std::span<Atom> atoms) {
  Points points;
  for (std::size_t steps = 0, count = 0; !atoms.empty();) {
    require_intact(!bits.is_past_end());
    GridPoint point = grid.take_point(bits);
    std::int64_t next_step_bits = step_bits;
    if (bits.take(1) == 1) {
      const auto code = static_cast<int>(bits.take(5));
      steps = code / 3;
      next_step_bits += code % 3 - 1;
    }
    require_intact(count + steps < atoms.size());
    // The first two atoms change places. In water, both steps then run along a bond.
    points.set(count + (steps > 0 ? 1 : 0), point);
    for (std::size_t i = 1; i <= steps; ++i) {
      point = step_from(point, bits, step_cube(step_bits));
      points.set(count + (i == 1 ? 0 : i), point);
    }
    step_bits = next_step_bits;
    // A frame outgrows a core's cache, and set_positions would wait for its memory.
    __builtin_prefetch(&atoms[count], 1);
    __builtin_prefetch(&atoms[count + steps], 1);
    count += 1 + steps;
    if (count < atoms.size() && count + Points::largest_group <= Points::most) continue;
    grid.set_positions(points, atoms.first(count));
    atoms = atoms.subspan(std::exchange(count, 0));
  }
  require_intact(bits.at_end());
}

class XtcFile : public TrajectoryFile {
 public:
  explicit XtcFile(const std::filesystem::path& path) : file_(path) {}

  std::optional<FrameHeader> next() override {
    if (frame_end_ == file_.size()) return std::nullopt;
    file_.seek(frame_end_);
    // 2023 marks a frame so large that its length takes 8 bytes.
    const std::int32_t magic = file_.read();
    if (magic != 1995 && magic != 2023) throw InputError("this is not the start of an XTC frame");
    FrameHeader header{file_.read()};
    file_.skip(4);
    header.time = file_.read<float>();
    header.cell = read_gromacs_box(file_, 4);
    if (file_.read() != header.atoms)
      throw InputError("the frame is damaged: it has two counts of atoms");

    grid_.reset();
    data_size_ = 12 * header.atoms;
    if (header.atoms > 9) {
      grid_.emplace(file_);
      step_bits_ = file_.read();
      data_size_ = file_.read_integer(magic == 1995 ? 4 : 8);
    }
    data_start_ = file_.position();
    file_.skip(data_size_);
    file_.seek(data_start_ + padded_to_words(data_size_));
    frame_end_ = file_.position();
    return header;
  }

  void read_positions(std::span<Atom> atoms) override { start_positions(atoms)(); }

  std::function<void()> start_positions(std::span<Atom> atoms) override {
    file_.seek(data_start_);
    if (!grid_) {
      copy_positions(file_.reals(3 * std::ssize(atoms), 4), angstroms_per_nanometre, atoms);
      return [] {};
    }
    std::string padded;
    padded.reserve(data_size_ + BitReader::padding);
    padded.append(file_.bytes(data_size_)).append(BitReader::padding, '\0');
    return [bytes = std::move(padded), grid = *grid_, step_bits = step_bits_, atoms] {
      decode_groups(BitReader(bytes), grid, step_bits, atoms);
    };
  }

  double progress() const override {
    return static_cast<double>(frame_end_) / static_cast<double>(file_.size());
  }

 private:
  BinaryFile file_;
  // The current frame.
  std::optional<Grid> grid_;  ///< if it is compressed
  std::int64_t step_bits_ = 0;
  std::int64_t data_start_ = 0;
  std::int64_t data_size_ = 0;
  std::int64_t frame_end_ = 0;
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_xtc(const std::filesystem::path& path, const WarningHandler&) {
  return std::make_unique<XtcFile>(path);
}

}  // namespace cutcp
