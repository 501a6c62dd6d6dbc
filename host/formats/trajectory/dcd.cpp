// The DCD of CHARMM, NAMD and X-PLOR: Fortran records, each between two markers that hold its
// length. The markers have 4 or 8 bytes, and the file has either byte order.
//
//   header:  CORD and 20 integers | title | atom count | the free atoms, if some are fixed
//   frame:   cell, if the header says so | all x | all y | all z | a fourth dimension, likewise
//
// Fixed atoms are in the first frame only.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "formats/trajectory/trajectory_file.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

double degrees_from_cosine(double cosine) {
  return std::acos(cosine) * 180 / std::numbers::pi;
}

// As a person would choose it: tenths of a degree, or an angle of the truncated octahedron.
bool is_round_angle(double degrees) {
  return std::abs(std::remainder(degrees, 0.1)) < 1e-5 ||
         std::abs(std::abs(degrees - 90) - 19.4712) < 0.002;
}

// Simulations keep their cells' angles from 60° to 120°, give or take the swings of pressure.
bool has_usual_angles(const Cell& cell) {
  for (int i = 0; i < 3; ++i) {
    const Vec3& a = cell.edges[i];
    const Vec3& b = cell.edges[(i + 1) % 3];
    if (std::abs(dot(a, b)) > 0.65 * std::sqrt(dot(a, a) * dot(b, b))) return false;
  }
  return true;
}

// A cell is six numbers, the lower half of a symmetric matrix. They may be CHARMM's shape matrix,
// whose rows are the edges, or lengths on the diagonal with degrees or cosines beside it. The
// header's version should tell which, but many writers claim a wrong one, so it has the last word.
class DcdCellReader {
 public:
  explicit DcdCellReader(std::int32_t version) : version_(version) {}

  StatedCell read(const StoredReals& values) {
    const Vec3 diagonal{values[0], values[2], values[5]};
    Vec3 angles{values[4], values[3], values[1]};
    const bool cosines = std::ranges::all_of(angles, [](double x) { return std::abs(x) <= 1; });
    const bool rectangular = dot(angles, angles) < 1e-12;
    if (cosines) std::ranges::transform(angles, angles.begin(), degrees_from_cosine);
    const StatedCell parameters =
        StatedCell::from_parameters(diagonal, rectangular ? Vec3{90, 90, 90} : angles);
    if (!parameters.present || rectangular) return parameters;

    const StatedCell matrix = shape_matrix(values);
    // One frame settles the form, so that it cannot change as the cell does.
    if (!is_matrix_ && (parameters.cell || matrix.cell)) {
      is_matrix_ =
          !parameters.cell || (matrix.cell && !std::ranges::all_of(angles, is_round_angle) &&
                               prefers_matrix(*parameters.cell, *matrix.cell, cosines));
    }
    return is_matrix_.value_or(false) ? matrix : parameters;
  }

 private:
  static StatedCell shape_matrix(const StoredReals& values) {
    const Vec3 a{values[0], values[1], values[3]};
    const Vec3 b{values[1], values[2], values[4]};
    const Vec3 c{values[3], values[4], values[5]};
    const bool positive_definite = a[0] > 0 && cross(a, b)[2] > 0 && dot(cross(a, b), c) > 0;
    return positive_definite ? StatedCell::from_edges({a, b, c}) : StatedCell{.present = true};
  }

  // Any cosines make a matrix with usual angles, so for them that is no evidence.
  bool prefers_matrix(const Cell& parameters, const Cell& matrix, bool cosines) const {
    if (!cosines && has_usual_angles(parameters) != has_usual_angles(matrix))
      return has_usual_angles(matrix);
    return version_ > 25;
  }

  std::int32_t version_;
  std::optional<bool> is_matrix_;
};

class DcdFile : public TrajectoryFile {
 public:
  DcdFile(const std::filesystem::path& path, const WarningHandler& warn) : file_(path) {
    find_layout();
    std::array<std::int32_t, 20> control{};
    const char* words = record(84).data() + 4;
    for (std::size_t i = 0; i < control.size(); ++i)
      control[i] = load_number<std::int32_t>(words + 4 * i, file_.order);
    // X-PLOR has no version, and other things in the places of these two flags.
    const std::int32_t version = control[19];
    if (version != 0 && control[10] != 0) cells_.emplace(version);
    dimensions_ = version != 0 && control[11] == 1 ? 4 : 3;

    skip_title();
    atoms_ = load_number<std::int32_t>(record(4).data(), file_.order);
    const std::int64_t fixed = control[8];
    require_header(atoms_ > 0 && fixed >= 0 && fixed <= atoms_);
    stored_later_ = atoms_ - fixed;
    if (fixed > 0) read_free_atoms();
    first_frame_ = frame_end_ = file_.position();
    check_frame_count(control[0], warn);
  }

  std::optional<FrameHeader> next() override {
    if (frame_end_ == file_.size()) return std::nullopt;
    frame_start_ = frame_end_;
    frame_end_ += frame_size(frame_start_ == first_frame_ ? atoms_ : stored_later_);
    file_.seek(frame_end_);
    file_.seek(frame_start_);
    return FrameHeader{
        atoms_, cells_ ? cells_->read({record(cell_size).data(), 8, file_.order}) : StatedCell{}};
  }

  void read_positions(std::span<Atom> atoms) override {
    if (stored_later_ == atoms_) return read_all_atoms(frame_start_, atoms);
    read_all_atoms(first_frame_, atoms);
    if (frame_start_ == first_frame_) return;
    const auto [x, y, z] = coordinates(frame_start_, stored_later_);
    for (std::size_t i = 0; i < free_atoms_.size(); ++i)
      atoms[free_atoms_[i]].position = {x[i], y[i], z[i]};
  }

  double progress() const override {
    return static_cast<double>(frame_end_ - first_frame_) /
           static_cast<double>(file_.size() - first_frame_);
  }

 private:
  static constexpr std::int64_t cell_size = 48;

  static void require_header(bool condition) {
    if (!condition) throw InputError("the header is damaged or cut short");
  }

  void find_layout() {
    const std::string_view start = file_.bytes(12);
    if (start.find("VELD") != std::string_view::npos)
      throw InputError("the file holds velocities, not positions");
    marker_size_ = static_cast<std::int64_t>(start.find("CORD"));
    if (marker_size_ != 4 && marker_size_ != 8) throw InputError("this is not a DCD file");
    file_.order = start[0] == 0 ? std::endian::big : std::endian::little;
    file_.seek(0);
  }

  std::int64_t marker_at(const char* bytes) const {
    return marker_size_ == 4 ? load_number<std::int32_t>(bytes, file_.order)
                             : load_number<std::int64_t>(bytes, file_.order);
  }

  // The content of a record with its markers.
  std::string_view content_of(std::string_view record) const {
    const std::int64_t size = std::ssize(record) - 2 * marker_size_;
    if (marker_at(record.data()) != size || marker_at(&record[marker_size_ + size]) != size) {
      throw InputError("the file is damaged: a record has the wrong length");
    }
    return record.substr(marker_size_, size);
  }

  std::string_view record(std::int64_t size) {
    return content_of(file_.bytes(size + 2 * marker_size_));
  }

  // The title is a count and lines of 80 characters. Writers get the count wrong, or the markers.
  // The right one of the two leads to the record of 4 bytes that follows.
  void skip_title() {
    const std::int64_t by_marker = file_.read_integer(marker_size_);
    const std::int64_t start = file_.position();
    const std::int64_t by_count = 4 + std::int64_t{80} * file_.read();
    // A count that the whole file could not hold is no writer's slip.
    require_header(by_count > 0 && by_count < file_.size());
    for (const std::int64_t size : {by_marker, by_count}) {
      if (size < 0 || size > file_.size() - start - 3 * marker_size_ - 4) continue;
      file_.seek(start + size + marker_size_);
      const std::string_view after = file_.bytes(2 * marker_size_ + 4);
      if (marker_at(after.data()) == 4 && marker_at(&after[marker_size_ + 4]) == 4) {
        return file_.seek(start + size + marker_size_);
      }
    }
    require_header(false);
  }

  void read_free_atoms() {
    const std::string_view numbers = record(4 * stored_later_);
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
      const auto number = load_number<std::int32_t>(&numbers[i], file_.order);
      require_header(number >= 1 && number <= atoms_);
      free_atoms_.push_back(number - 1);
    }
  }

  // A running or killed simulation leaves a wrong count, so the size of the file decides.
  void check_frame_count(std::int64_t announced, const WarningHandler& warn) const {
    const std::int64_t later_bytes = file_.size() - first_frame_ - frame_size(atoms_);
    // If the last frame is not whole, next() will fail on it.
    if (later_bytes < 0 || later_bytes % frame_size(stored_later_) != 0) return;
    const std::int64_t frames = 1 + later_bytes / frame_size(stored_later_);
    if (frames != announced)
      warn(fmt::format("the header announces {} frames, but the file holds {}", announced, frames));
  }

  std::int64_t cell_record_size() const { return cells_ ? cell_size + 2 * marker_size_ : 0; }
  std::int64_t axis_record_size(std::int64_t atoms) const { return 4 * atoms + 2 * marker_size_; }
  std::int64_t frame_size(std::int64_t atoms) const {
    return cell_record_size() + dimensions_ * axis_record_size(atoms);
  }

  std::array<StoredReals, 3> coordinates(std::int64_t frame_start, std::int64_t atoms) {
    file_.seek(frame_start + cell_record_size());
    const std::int64_t size = axis_record_size(atoms);
    const std::string_view records = file_.bytes(3 * size);
    const auto axis = [&](int i) {
      return StoredReals{content_of(records.substr(i * size, size)).data(), 4, file_.order};
    };
    return {axis(0), axis(1), axis(2)};
  }

  void read_all_atoms(std::int64_t frame_start, std::span<Atom> atoms) {
    const auto [x, y, z] = coordinates(frame_start, atoms_);
    for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i].position = {x[i], y[i], z[i]};
  }

  BinaryFile file_;
  std::int64_t marker_size_ = 0;
  std::optional<DcdCellReader> cells_;
  std::int64_t dimensions_ = 0;
  std::int64_t atoms_ = 0;
  std::int64_t stored_later_ = 0;         ///< the atoms in each frame after the first
  std::vector<std::int32_t> free_atoms_;  ///< their indices, unless they are all
  // Offsets in the file.
  std::int64_t first_frame_ = 0;
  std::int64_t frame_start_ = 0;
  std::int64_t frame_end_ = 0;
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_dcd(const std::filesystem::path& path,
                                         const WarningHandler& warn) {
  return std::make_unique<DcdFile>(path, warn);
}

}  // namespace cutcp
