// Frames from the files that a simulation leaves, and from PQR files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cutcp/atoms.hpp"
#include "cutcp/pqr.hpp"

namespace cutcp {

/// Reads a PQR, TPR, PSF, prmtop or mol2 file, which its name tells apart; of several models, the
/// first.
CUTCP_API Topology read_topology(const std::filesystem::path& path, const PqrOptions& options = {});

/// Reads frames one at a time, in memory that does not grow with their number.
///
/// The first file has the charges: it is a PQR, TPR, PSF, prmtop or mol2 file. If trajectories or
/// other files of positions follow, they hold the frames. Otherwise each model of each file is a
/// frame, with its own charges. A frame that repeats the end of the file before is passed over. A
/// damaged frame, or one with another atom count, is an InputError that names it.
class CUTCP_API FrameReader {
 public:
  explicit FrameReader(std::vector<std::filesystem::path> files, PqrOptions options = {});
  ~FrameReader();
  FrameReader(FrameReader&&) noexcept;
  FrameReader& operator=(FrameReader&&) noexcept;

  /// Fills `frame`, reusing its storage. False after the last frame.
  bool next(Frame& frame);
  /// The same in two steps, so that frames can be decoded at once. The function that it returns
  /// completes `frame` on any thread, while the reader goes on. It must be called before the reader
  /// is destroyed, or never. It is empty after the last frame.
  std::function<void()> start_next(Frame& frame);
  /// Passes over a frame, as cheaply as the format allows. False after the last frame.
  bool skip();
  /// Those of the atoms that next() gave last.
  std::span<const AtomPlace> places() const;
  /// Of the first frame that was read.
  const Topology& topology() const;
  /// About how many frames there are in all, for a progress bar. Known once a frame has been read.
  std::optional<std::int64_t> expected_frames() const;

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
