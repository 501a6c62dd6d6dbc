#include "cutcp/trajectory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "formats/pqr/reader.hpp"
#include "formats/text/ascii.hpp"
#include "formats/trajectory/trajectory_file.hpp"
#include "model/valid_atom.hpp"
#include "support/input_file.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

// Null for files of any other name, which are read as PQR.
OpenTrajectory* opener_of(const fs::path& path) {
  const std::string name = path.string();
  if (ends_with_word(name, ".dcd")) return open_dcd;
  if (ends_with_word(name, ".xtc")) return open_xtc;
  if (ends_with_word(name, ".trr")) return open_trr;
  for (const char* extension : {".nc", ".ncdf", ".netcdf"}) {
    if (ends_with_word(name, extension)) return open_amber;
  }
  return nullptr;
}

bool is_trajectory(const fs::path& path) {
  return opener_of(path) != nullptr;
}

bool is_named_for_its_format(const fs::path& path) {
  return is_trajectory(path) || ends_with_word(path.string(), ".pqr") ||
         ends_with_word(path.string(), ".pqr.gz");
}

// A mistake in the last name should not come to light after hours of work on the others.
void check_files(const std::vector<fs::path>& files, const PqrOptions& options) {
  if (files.empty()) throw InputError("there are no files to read frames from");
  if (is_trajectory(files[0])) {
    throw InputError(fmt::format(
        "'{}' holds no charges; name a PQR file with the same atoms before it", files[0].string()));
  }
  for (const fs::path& file : files) {
    if (file != "-" && !can_read(file)) {
      throw InputError(fmt::format("cannot read '{}': {}", file.string(),
                                   std::generic_category().message(errno)));
    }
    if (!is_trajectory(file)) check_pqr_name(file, options);
  }
  if (std::any_of(files.begin(), files.end(), is_trajectory) &&
      !std::all_of(files.begin() + 1, files.end(), is_trajectory)) {
    throw InputError(
        "the files after the first must be all PQR files, or all trajectories (.dcd, .xtc, .trr, "
        ".nc)");
  }
}

double size_or_zero(const fs::path& file) {
  std::error_code no_size;
  const std::uintmax_t size = fs::file_size(file, no_size);
  return no_size ? 0 : static_cast<double>(size);
}

// What remains to be done for a frame.
using Decoding = std::function<void()>;

// The same, with `prefix` before the message of an InputError.
Decoding with_prefix(std::string prefix, Decoding decode) {
  return [prefix = std::move(prefix), decode = std::move(decode)] {
    try {
      decode();
    } catch (const InputError& error) {
      throw InputError(prefix + error.what());
    }
  };
}

// One file's frames. After the last, read() returns nothing and skip() returns false.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual Decoding read(Frame& frame) = 0;
  virtual bool skip() = 0;
  virtual std::span<const AtomPlace> places() const = 0;
  // About what share of the file has been passed; 0 if that is unknown.
  virtual double progress() const = 0;
};

class PqrSource : public FrameSource {
 public:
  PqrSource(const fs::path& path, const PqrOptions& options) : reader_(path, options) {}

  Decoding read(Frame& frame) override {
    return reader_.read(frame) ? [] {} : Decoding();
  }
  bool skip() override { return reader_.skip(); }
  std::span<const AtomPlace> places() const override { return reader_.places(); }
  double progress() const override { return reader_.lines().progress(); }

 private:
  PqrReader reader_;
};

// What a PQR file adds to the positions in trajectories.
struct Topology {
  std::vector<double> charges;  // of the atoms that are kept
  std::vector<std::uint8_t> elements;
  std::vector<AtomPlace> places;
  std::vector<bool> kept;    // for each atom of a trajectory
  std::optional<Cell> cell;  // serves until a frame has one of its own
  NoCell why_no_cell = NoCell::not_stated;

  static Topology read(const fs::path& path, const PqrOptions& options) {
    PqrReader reader(path, options);
    Frame frame;
    reader.read(frame);
    Topology topology{{},         std::move(frame.elements), reader.places(), reader.kept(),
                      frame.cell, frame.why_no_cell};
    for (const Atom& atom : frame.atoms) topology.charges.push_back(atom.charge);
    return topology;
  }

  // Gives the atoms their charges, and drops those that are not kept.
  void apply(Atoms& atoms) const {
    const bool keeps_all = charges.size() == atoms.size();
    for (std::size_t from = 0, to = 0; from < atoms.size(); ++from) {
      if (!keeps_all && !kept[from]) continue;
      if (to != from) atoms[to].position = atoms[from].position;
      atoms[to].charge = charges[to];
      require_valid(atoms[to++], from);
    }
    atoms.resize(charges.size());
  }
};

// A crash or a full disk can leave zeros in place of a frame.
bool are_all_at_zero(const Atoms& atoms) {
  return atoms.size() > 1 &&
         std::ranges::all_of(atoms, [](const Atom& atom) { return atom.position == Vec3{}; });
}

class TrajectorySource : public FrameSource {
 public:
  // The last two arguments outlive the source.
  TrajectorySource(fs::path path, Topology& topology, const WarningHandler& warn)
      : path_(std::move(path)), topology_(topology), warn_(warn) {}

  Decoding read(Frame& frame) override try {
    if (!advance()) return {};
    frame.atoms.resize(topology_.kept.size());
    frame.cell = cell_;
    frame.why_no_cell = why_no_cell_;
    return with_prefix(with_name(""), [&frame, &topology = topology_,
                                       decode = file_->start_positions(frame.atoms)] {
      decode();
      if (are_all_at_zero(frame.atoms))
        throw InputError("the frame is damaged: all its atoms lie at zero");
      topology.apply(frame.atoms);
      frame.elements = topology.elements;
    });
  } catch (const InputError& error) {
    throw InputError(with_name(error.what()));
  }

  bool skip() override {
    try {
      return advance();
    } catch (const InputError& error) {
      throw InputError(with_name(error.what()));
    }
  }

  std::span<const AtomPlace> places() const override { return topology_.places; }
  double progress() const override { return file_ ? file_->progress() : 0; }

 private:
  std::string with_name(std::string_view text) const {
    return fmt::format("{}: {}", path_.string(), text);
  }

  bool advance() {
    const bool first = !file_;
    if (first) {
      file_ = opener_of(path_)(path_, [this](const std::string& text) {
        if (warn_) warn_(with_name(text));
      });
    }
    const std::optional<FrameHeader> header = file_->next();
    if (!header && first) throw InputError("the file holds no frames");
    if (!header) return false;
    if (header->atoms != std::ssize(topology_.kept)) {
      throw InputError(fmt::format("the frame has {} atoms, and the PQR file has {}", header->atoms,
                                   topology_.kept.size()));
    }
    // Skipped frames count here too, so a frame's cell never depends on which others are read.
    if (header->cell.present) topology_.cell.reset();
    cell_ = header->cell.present ? header->cell.cell : topology_.cell;
    why_no_cell_ = header->cell.present ? NoCell::damaged : topology_.why_no_cell;
    return true;
  }

  fs::path path_;
  Topology& topology_;
  const WarningHandler& warn_;
  std::unique_ptr<TrajectoryFile> file_;
  std::optional<Cell> cell_;  // of the current frame
  NoCell why_no_cell_ = NoCell::not_stated;
};

}  // namespace

class FrameReader::Impl {
 public:
  Impl(std::vector<fs::path> files, PqrOptions options)
      : files_(std::move(files)), options_(std::move(options)) {
    check_files(files_, options_);
    if (is_trajectory(files_.back())) {
      topology_ = Topology::read(files_[0], options_);
      files_.erase(files_.begin());
    }
    for (const fs::path& file : files_) total_bytes_ += size_or_zero(file);
  }

  Decoding start_next(Frame& frame) {
    Decoding decode;
    const bool found = advance([&] {
      decode = source_->read(frame);
      if (decode) check_atom_count(frame.atoms.size());
      return static_cast<bool>(decode);
    });
    return found ? with_prefix(fmt::format("frame {}: ", frames_), std::move(decode)) : Decoding();
  }

  bool skip() {
    return advance([&] { return source_->skip(); });
  }

  std::span<const AtomPlace> places() const {
    return source_ ? source_->places() : std::span<const AtomPlace>();
  }

  // The frames to come are taken to be as large as those that have passed.
  std::optional<std::int64_t> expected_frames() const {
    const double passed = finished_bytes_ + (source_ ? source_->progress() * source_bytes_ : 0);
    if (frames_ == 0 || passed == 0) return std::nullopt;
    return std::max<std::int64_t>(
        frames_, std::llround(static_cast<double>(frames_) * total_bytes_ / passed));
  }

 private:
  // Tries `take` on one file after another, until it finds a frame.
  template <class Take>
  bool advance(const Take& take) try {
    for (; file_index_ < files_.size(); ++file_index_) {
      if (!source_) open(files_[file_index_]);
      if (take()) {
        ++frames_;
        return true;
      }
      source_.reset();
      finished_bytes_ += source_bytes_;
    }
    return false;
  } catch (const InputError& error) {
    const bool misnamed = file_index_ > 0 && !is_named_for_its_format(files_[file_index_]);
    throw InputError(fmt::format(
        "frame {}: {}{}", frames_ + 1, error.what(),
        misnamed ? "; if this is a trajectory, it must be an unpacked .dcd, .xtc, .trr or .nc"
                 : ""));
  }

  void open(const fs::path& file) {
    source_bytes_ = size_or_zero(file);
    if (is_trajectory(file)) {
      source_ = std::make_unique<TrajectorySource>(file, topology_, options_.warn);
    } else {
      source_ = std::make_unique<PqrSource>(file, options_);
    }
  }

  void check_atom_count(std::size_t count) {
    if (atom_count_ == 0) atom_count_ = count;
    if (count == atom_count_) return;
    throw InputError(fmt::format("{}: the frame has {} atoms, and those before it have {}",
                                 files_[file_index_].string(), count, atom_count_));
  }

  std::vector<fs::path> files_;  ///< those that hold frames
  PqrOptions options_;
  Topology topology_;
  std::size_t file_index_ = 0;
  std::unique_ptr<FrameSource> source_;
  std::int64_t frames_ = 0;
  std::size_t atom_count_ = 0;
  double total_bytes_ = 0;
  double finished_bytes_ = 0;
  double source_bytes_ = 0;
};

FrameReader::FrameReader(std::vector<fs::path> files, PqrOptions options)
    : impl_(std::make_unique<Impl>(std::move(files), std::move(options))) {}

FrameReader::~FrameReader() = default;
FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;

bool FrameReader::next(Frame& frame) {
  const Decoding decode = impl_->start_next(frame);
  if (decode) decode();
  return static_cast<bool>(decode);
}

std::function<void()> FrameReader::start_next(Frame& frame) {
  return impl_->start_next(frame);
}

bool FrameReader::skip() {
  return impl_->skip();
}

std::span<const AtomPlace> FrameReader::places() const {
  return impl_->places();
}

std::optional<std::int64_t> FrameReader::expected_frames() const {
  return impl_->expected_frames();
}

}  // namespace cutcp
