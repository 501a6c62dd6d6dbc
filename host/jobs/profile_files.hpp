// The files of a profile: a picture for a name that ends in .png, and else a CSV table.
#pragma once

#include <string>
#include <vector>

#include "cutcp/callbacks.hpp"
#include "cutcp/profile.hpp"
#include "formats/maps/encoder.hpp"

namespace cutcp {

/// Warns of each table that would get the extension of a map.
void check_profile_names(std::span<const std::string> paths, const Callbacks& callbacks);

class ProfileFiles {
 public:
  /// Opens the files. `options` gives the units, and what a picture says below its curve.
  ProfileFiles(std::span<const std::string> paths, const Lattice& lattice, MapFileOptions options);

  void write(const Profile& profile);
  /// Gives the files their names. Without this call, nothing is left.
  void commit();

 private:
  MapInfo info_;
  std::vector<OutputFile> files_;
};

}  // namespace cutcp
