#include "cutcp/trajectory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "formats/pqr/reader.hpp"
#include "formats/topology/topology_file.hpp"
#include "formats/trajectory/frame_source.hpp"
#include "formats/trajectory/trajectory_file.hpp"
#include "support/input_file.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

// A mistake in the last name should not come to light after hours of work on the others.
std::vector<FileKind> kinds_of(const std::vector<fs::path>& files, const PqrOptions& options) {
  if (files.empty()) throw InputError("there are no files to read frames from");
  std::vector<FileKind> kinds;
  for (const fs::path& file : files) {
    if (file != "-" && !can_read(file)) {
      throw InputError(fmt::format("cannot read '{}': {}", file.string(),
                                   std::generic_category().message(errno)));
    }
    kinds.push_back(kind_of_file(file, options));
  }
  if (!options.topology) require_charges(files[0], kinds[0]);
  const std::span later = std::span(kinds).subspan(options.topology ? 0 : 1);
  if (std::ranges::any_of(later, holds_charges) &&
      (options.topology || !std::ranges::all_of(later, holds_charges))) {
    throw InputError(
        "the files after the first must be all PQR files, or all trajectories and other files of "
        "positions (.dcd, .xtc, .trr, .nc, .pdb, .gro, .rst7)");
  }
  return kinds;
}

double size_or_zero(const fs::path& file) {
  std::error_code no_size;
  const std::uintmax_t size = fs::file_size(file, no_size);
  return no_size ? 0 : static_cast<double>(size);
}

}  // namespace

class FrameReader::Impl {
 public:
  Impl(std::vector<fs::path> files, PqrOptions options)
      : files_(std::move(files)), options_(std::move(options)), kinds_(kinds_of(files_, options_)) {
    if (options_.topology) {
      options_.topology->validate();
      charging_ = Charging::of(*options_.topology, "the topology", options_);
    } else if (!holds_charges(kinds_.back())) {
      charging_ = Charging::read(files_[0], kinds_[0], options_);
      files_.erase(files_.begin());
      kinds_.erase(kinds_.begin());
    }
    for (const fs::path& file : files_) total_bytes_ += size_or_zero(file);
  }

  Decoding start_next(Frame& frame) {
    Decoding decode;
    const bool found = advance([&] {
      decode = source_->read(frame);
      if (decode) check_atom_count(source_->places().size());
      if (decode && charging_.topology.size() == 0) charging_.topology = source_->topology();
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

  const Topology& topology() const { return charging_.topology; }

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
      if (!source_) open(file_index_);
      if (take()) {
        ++frames_;
        return true;
      }
      source_.reset();
      finished_bytes_ += source_bytes_;
    }
    return false;
  } catch (const InputError& error) {
    const bool misnamed =
        file_index_ > 0 && kinds_[file_index_] == FileKind::pqr &&
        lower_case(files_[file_index_].filename().string()).find(".pqr") == std::string::npos;
    throw InputError(fmt::format(
        "frame {}: {}{}", frames_ + 1, error.what(),
        misnamed ? "; if this is a trajectory, it must be an unpacked .dcd, .xtc, .trr or .nc"
                 : ""));
  }

  void open(std::size_t index) {
    const fs::path& file = files_[index];
    const FileKind kind = kinds_[index];
    source_bytes_ = size_or_zero(file);
    const std::int64_t repeated = index > 0 && !holds_charges(kind) ? repeats_in(index) : 0;
    source_ = open_frames(file, kind, repeated, charging_, options_);
  }

  std::int64_t repeats_in(std::size_t index) const try {
    const WarningHandler silent = [](const std::string&) {};
    const auto open_at = [&](std::size_t n) { return opener_of(kinds_[n])(files_[n], silent); };
    return repeated_frames([&] { return open_at(index - 1); }, *open_at(index));
  } catch (const InputError&) {
    return 0;  // Reading the file will name the damaged frame.
  }

  void check_atom_count(std::size_t count) {
    if (atom_count_ == 0) atom_count_ = count;
    if (count == atom_count_) return;
    throw InputError(fmt::format("{}: the frame has {} atoms, and those before it have {}",
                                 files_[file_index_].string(), count, atom_count_));
  }

  std::vector<fs::path> files_;  ///< those that hold frames
  PqrOptions options_;
  std::vector<FileKind> kinds_;
  Charging charging_;  ///< without trajectories, it only keeps the first frame's topology
  std::size_t file_index_ = 0;
  std::unique_ptr<FrameSource> source_;
  std::int64_t frames_ = 0;
  std::size_t atom_count_ = 0;
  double total_bytes_ = 0;
  double finished_bytes_ = 0;
  double source_bytes_ = 0;
};

Topology read_topology(const fs::path& path, const PqrOptions& options) {
  const FileKind kind = kind_of_file(path, options);
  require_charges(path, kind);
  if (kind != FileKind::pqr) return std::move(read_models(path, kind).front().topology);
  PqrReader reader(path, options);
  read_model(reader, 1, {});
  return reader.topology();
}

Frame read_pqr_model(const fs::path& path, std::optional<int> chosen_model,
                     const PqrOptions& options) {
  if (const FileKind kind = kind_of_file(path, options); kind != FileKind::pqr) {
    require_charges(path, kind);
    throw InputError(fmt::format("'{}' is no PQR file; load_input reads it", path.string()));
  }
  PqrReader reader(path, options);
  return read_model(reader, chosen_model, options.warn);
}

Atoms read_pqr(const fs::path& path, const PqrOptions& options) {
  return read_pqr_model(path, std::nullopt, options).atoms;
}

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

const Topology& FrameReader::topology() const {
  return impl_->topology();
}

std::optional<std::int64_t> FrameReader::expected_frames() const {
  return impl_->expected_frames();
}

}  // namespace cutcp
