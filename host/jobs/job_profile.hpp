// A job's profile, and its files: a picture for a name that ends in .png, and else a CSV table.
#pragma once

#include <string>
#include <vector>

#include "cutcp/job.hpp"
#include "cutcp/profile.hpp"
#include "formats/maps/encoder.hpp"

namespace cutcp {

/// A job's `periodic`, which a profile implies. Throws InputError for options that do not go with a
/// profile, and warns of a table that would get the extension of a map.
std::optional<bool> boundaries_for(const ProfileOptions& profile, std::optional<bool> periodic,
                                   bool writes_maps, bool verifies, const Callbacks& callbacks);

class ProfileFiles {
 public:
  /// Opens the files. `options` gives the units, and what a picture says below its curve.
  ProfileFiles(std::span<const std::string> paths, const Lattice& lattice, MapFileOptions options);

  void write(Profile profile, double applied_field);
  /// Gives the files their names. Without this call, nothing is left.
  void commit();

 private:
  MapInfo info_;
  std::vector<OutputFile> files_;
};

}  // namespace cutcp
