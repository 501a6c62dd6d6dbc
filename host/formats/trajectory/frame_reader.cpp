#include "cutcp/trajectory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "formats/pqr/reader.hpp"
#include "formats/text/ascii.hpp"
#include "formats/trajectory/frame_source.hpp"
#include "support/input_file.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

constexpr bool with_chemfiles = CUTCP_WITH_CHEMFILES;

std::optional<TrajectoryFormat> trajectory_format(const fs::path& path) {
  if (ends_with_word(path.string(), ".dcd")) return TrajectoryFormat::dcd;
  if (ends_with_word(path.string(), ".xtc")) return TrajectoryFormat::xtc;
  if (ends_with_word(path.string(), ".trr")) return TrajectoryFormat::trr;
  for (const char* extension : {".nc", ".ncdf", ".netcdf"}) {
    if (ends_with_word(path.string(), extension)) return TrajectoryFormat::netcdf;
  }
  return std::nullopt;
}

// Files of any other name are read as PQR too.
bool is_named_for_its_format(const fs::path& path) {
  return trajectory_format(path) || ends_with_word(path.string(), ".pqr") ||
         ends_with_word(path.stem().string(), ".pqr");
}

// A mistake in the last name should not come to light after hours of work on the others.
void check_files(const std::vector<fs::path>& files) {
  if (files.empty()) throw InputError("there are no files to read frames from");
  if (trajectory_format(files[0])) {
    throw InputError(fmt::format(
        "'{}' holds no charges; name a PQR file with the same atoms before it", files[0].string()));
  }
  for (const fs::path& file : files) {
    if (trajectory_format(file) && !with_chemfiles) {
      throw InputError(fmt::format(
          "reading '{}' takes chemfiles, which this build lacks; install it (conda-forge's "
          "chemfiles-lib 0.10) and build again with -Dchemfiles_ROOT=ITS_PREFIX",
          file.string()));
    }
    if (file != "-" && !can_read(file)) {
      throw InputError(fmt::format("cannot read '{}': {}", file.string(),
                                   std::generic_category().message(errno)));
    }
  }
  const auto is_trajectory = [](const fs::path& file) {
    return trajectory_format(file).has_value();
  };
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

class PqrSource : public FrameSource {
 public:
  PqrSource(const fs::path& path, const PqrOptions& options) : reader_(path, options) {}

  bool read(Frame& frame) override { return reader_.read(frame); }
  bool skip() override { return reader_.skip(); }
  double progress() const override { return reader_.lines().progress(); }

 private:
  PqrReader reader_;
};

}  // namespace

class FrameReader::Impl {
 public:
  Impl(std::vector<fs::path> files, PqrOptions options)
      : files_(std::move(files)), options_(std::move(options)) {
    check_files(files_);
    if (trajectory_format(files_.back())) {
      PqrReader reader(files_[0], options_);
      reader.read(topology_.frame);
      topology_.kept = reader.kept();
      files_.erase(files_.begin());
    }
    for (const fs::path& file : files_) total_bytes_ += size_or_zero(file);
  }

  bool next(Frame& frame) {
    return advance([&] {
      if (!source_->read(frame)) return false;
      check_atom_count(frame.atoms.size());
      return true;
    });
  }

  bool skip() {
    return advance([&] { return source_->skip(); });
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
    if constexpr (with_chemfiles) {
      if (const auto format = trajectory_format(file)) {
        source_ = open_trajectory(file, *format, topology_, options_.warn);
        return;
      }
    }
    source_ = std::make_unique<PqrSource>(file, options_);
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

bool reads_trajectories() {
  return with_chemfiles;
}

FrameReader::FrameReader(std::vector<fs::path> files, PqrOptions options)
    : impl_(std::make_unique<Impl>(std::move(files), std::move(options))) {}

FrameReader::~FrameReader() = default;
FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;

bool FrameReader::next(Frame& frame) {
  return impl_->next(frame);
}

bool FrameReader::skip() {
  return impl_->skip();
}

std::optional<std::int64_t> FrameReader::expected_frames() const {
  return impl_->expected_frames();
}

}  // namespace cutcp
