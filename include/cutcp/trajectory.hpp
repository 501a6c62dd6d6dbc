// Frames from PQR files and from simulation trajectories.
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

/// Whether this build reads Amber NetCDF in the HDF5 layout, which takes netCDF's library. It
/// runs that in a child process.
CUTCP_API bool reads_netcdf4();

/// Reads frames one at a time, in memory that does not grow with their number.
///
/// The first file is a PQR. If only PQR files follow, each model of each file is a frame, with its
/// own charges. If trajectories follow, they hold the frames, and the PQR gives only the charges.
/// A damaged frame, or one with another atom count, is an InputError that names it.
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
  /// Those of the atoms that next() gave last. Empty without PqrOptions::with_places.
  std::span<const AtomPlace> places() const;
  /// About how many frames there are in all, for a progress bar. Known once a frame has been read.
  std::optional<std::int64_t> expected_frames() const;

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
