// Positions in text files, which may be gzipped: PDB, GRO and Amber's restart files.
#include "formats/pqr/labels.hpp"
#include "formats/pqr/record.hpp"
#include "formats/topology/topology_file.hpp"
#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {
namespace {

// A frame's end is known only once all of it has been read.
class TextFrames : public TrajectoryFile {
 public:
  explicit TextFrames(const std::filesystem::path& path) : lines_(path) {}

  std::optional<FrameHeader> next() override {
    positions_.clear();
    read_frame();
    if (positions_.empty()) return std::nullopt;
    return FrameHeader{std::ssize(positions_), cell_};
  }
  void read_positions(std::span<Atom> atoms) override {
    for (std::size_t n = 0; n < atoms.size(); ++n) atoms[n].position = positions_[n];
  }
  double progress() const override { return lines_.progress(); }

 protected:
  // Leaves no positions after the last frame.
  virtual void read_frame() = 0;

  Vec3 vector_in(std::string_view line, std::size_t offset, std::size_t width,
                 double scale = 1) const {
    if (line.size() < offset + 3 * width) fail_at(lines_, "the line is cut short");
    const auto along = [&](int axis) {
      return scale * number_in<double>(line.substr(offset + axis * width, width), lines_);
    };
    return {along(0), along(1), along(2)};
  }

  LineReader lines_;
  std::vector<Vec3> positions_;
  StatedCell cell_;
};

// A frame ends at ENDMDL, END or the next MODEL. Of an atom's alternate locations, the first
// counts.
class PdbFrames : public TextFrames {
  using TextFrames::TextFrames;

  void read_frame() override {
    AlternateLocations locations;
    for (std::string_view line; lines_.next(line);) {
      if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
      const RecordKind kind = kind_of_record(trim(line));
      if (kind == RecordKind::cell) cell_ = StatedCell::from_cryst1(line);
      if (kind == RecordKind::atom && !locations.is_later(line)) {
        // A long serial number pushes the columns to the right.
        const std::size_t point = line.find('.', 34);
        positions_.push_back(vector_in(line, point < 38 ? point - 4 : 30, 8));
      }
      if (positions_.empty()) continue;
      if (kind == RecordKind::end && (cells_follow_ || !cell_.present)) read_cell_that_follows();
      if (kind == RecordKind::end || kind == RecordKind::model) return;
    }
  }

  // Some writers put each cell after its model, so that the first model has none before it.
  void read_cell_that_follows() {
    std::string_view line;
    if (!lines_.next(line)) return;
    if (kind_of_record(trim(line)) != RecordKind::cell) return lines_.put_back(line);
    cells_follow_ = true;
    cell_ = StatedCell::from_cryst1(line);
  }

  bool cells_follow_ = false;
};

// A title, a count, the atoms in nm, and the box.
class GroFrames : public TextFrames {
  using TextFrames::TextFrames;

  void read_frame() override {
    std::string_view line;
    if (!lines_.next(line)) return;
    const bool has_title = !trim(line).empty();
    if (!has_title && (!lines_.next(line) || trim(line).empty())) return;
    const auto count = number_in<std::uint32_t>(has_title ? next_line(lines_) : line, lines_);
    constexpr std::size_t labels = 20;
    for (std::size_t width = 0; positions_.size() < count;) {
      line = next_line(lines_);
      // More decimals make the columns wider.
      const std::size_t point = line.find('.', labels);
      if (width == 0) width = std::clamp<std::size_t>(line.find('.', point + 1) - point, 4, 32);
      positions_.push_back(vector_in(line, labels, width, angstroms_per_nanometre));
    }
    read_box(next_line(lines_));
  }

  // The diagonal comes first. Long edges fill their ten columns, and touch.
  void read_box(std::string_view line) {
    std::vector<std::string_view> words;
    split_words(line, words);
    if (words.size() != 3 && words.size() != 9) {
      words.clear();
      for (std::size_t at = 0; at + 10 <= line.size(); at += 10)
        words.push_back(line.substr(at, 10));
    }
    if (words.size() != 3 && words.size() != 9)
      fail_at(lines_, "the box, of 3 or 9 numbers, belongs here; is the count of atoms right?");
    const auto at = [&](std::size_t n) {
      return n < words.size() ? angstroms_per_nanometre * number_in<double>(words[n], lines_) : 0;
    };
    cell_ = StatedCell::from_edges(
        {{{at(0), at(3), at(4)}, {at(5), at(1), at(6)}, {at(7), at(8), at(2)}}});
  }
};

// A title, a count, and vectors two to a line: positions, perhaps velocities, and perhaps the cell.
class RestartFrames : public TextFrames {
  using TextFrames::TextFrames;

  void read_frame() override {
    std::string_view line;
    if (!lines_.next(line)) return;
    std::vector<std::string_view> words;
    split_words(next_line(lines_), words);
    const std::size_t count = number_in<std::uint32_t>(words.empty() ? "" : words[0], lines_);
    constexpr std::size_t width = 12;
    while (lines_.next(line)) {
      for (; !trim(line).empty(); line.remove_prefix(3 * width))
        positions_.push_back(vector_in(line, 0, width));
    }
    const std::size_t found = positions_.size();
    // After two atoms, only their size tells a cell's angles from a velocity.
    const bool has_cell = (found == count + 2 || found == 2 * count + 2) &&
                          (found != 2 * count || std::ranges::min(positions_.back()) > 20);
    if (!has_cell && found != count && found != 2 * count)
      fail_at(lines_, "the numbers do not fit the count of atoms; is the file cut short?");
    if (has_cell) cell_ = StatedCell::from_parameters(positions_[found - 2], positions_.back());
    positions_.resize(count);
  }
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_pdb(const std::filesystem::path& path, const WarningHandler&) {
  return std::make_unique<PdbFrames>(path);
}

std::unique_ptr<TrajectoryFile> open_gro(const std::filesystem::path& path, const WarningHandler&) {
  return std::make_unique<GroFrames>(path);
}

// Amber writes text or NetCDF under the same names.
std::unique_ptr<TrajectoryFile> open_restart(const std::filesystem::path& path,
                                             const WarningHandler& warn) {
  std::string start(4, ' ');
  TextInput(path).read(start);
  if (start == "CDF\1" || start == "CDF\2" || start == "CDF\5" || start == "\x89HDF")
    return open_amber(path, warn);
  return std::make_unique<RestartFrames>(path);
}

}  // namespace cutcp
