// The arrays of a NetCDF file, which has one of two unrelated layouts: classic, or HDF5.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "formats/trajectory/binary_file.hpp"

namespace cutcp {

struct NetcdfVariable {
  int rank = 0;
  std::array<std::int64_t, 3> shape{};  ///< of its first three dimensions; the first counts frames
  double scale = 1;                     ///< its attribute scale_factor
  std::array<char, 16> unit{};          ///< the start of its attribute units, and zeros
};

/// Damage is an InputError.
class NetcdfFile {
 public:
  virtual ~NetcdfFile() = default;
  virtual std::optional<NetcdfVariable> find(const std::string& name) = 0;
  /// Throws unless all of this frame is in the file.
  virtual void require_frame(std::int64_t frame) = 0;
  /// The `count` values that a variable has in a frame, valid until the next call.
  virtual StoredReals read(const std::string& name, std::int64_t frame, std::int64_t count) = 0;
};

/// CDF-1, CDF-2 and CDF-5.
std::unique_ptr<NetcdfFile> open_classic_netcdf(const std::filesystem::path& path);
/// Only in builds with netCDF's library.
std::unique_ptr<NetcdfFile> open_hdf5_netcdf(const std::filesystem::path& path);

}  // namespace cutcp
