// Whole frames from one file: its own atoms, or its positions with a topology's charges.
#pragma once

#include <functional>
#include <memory>

#include "checks/geometry.hpp"
#include "formats/topology/file_kinds.hpp"

namespace cutcp {

/// What remains to be done for a frame.
using Decoding = std::function<void()>;

/// The same, with `prefix` before the message of an InputError.
Decoding with_prefix(std::string prefix, Decoding decode);

/// One file's frames. After the last, read() returns nothing and skip() returns false.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual Decoding read(Frame& frame) = 0;
  virtual bool skip() = 0;
  virtual std::span<const AtomPlace> places() const = 0;
  virtual const Topology& topology() const = 0;
  /// About what share of the file has been passed; 0 if that is unknown.
  virtual double progress() const = 0;
};

/// What the first file adds to the positions in the others.
struct Charging {
  Topology topology;
  Bonds bonds;  ///< that the positions must keep
  std::vector<AtomPlace> places;
  std::optional<Cell> cell;  ///< serves until a frame has one of its own
  NoCell why_no_cell = NoCell::not_stated;

  static Charging of(Topology topology, const std::string& name, const PqrOptions& options);
  static Charging read(const std::filesystem::path& path, FileKind kind, const PqrOptions& options);
};

/// Passes over a trajectory's first `repeated` frames. The last two arguments outlive the source.
std::unique_ptr<FrameSource> open_frames(const std::filesystem::path& path, FileKind kind,
                                         std::int64_t repeated, Charging& charging,
                                         const PqrOptions& options);

}  // namespace cutcp
