// A kernel's sources and build, in a folder that can then serve as a `kernel_folder`.
#pragma once

#include <filesystem>
#include <set>

#include "compute/sources.hpp"
#include "opencl/context.hpp"

namespace cutcp::bench {

class Dump {
 public:
  /// Writes the sources at once, since the compiler may crash. Without a folder it does nothing.
  Dump(std::filesystem::path folder, const SourceFiles& files);

  void add_build(const opencl::BuildRecord& build);
  /// The sources that were not written, because the user's edits are in their place.
  const std::vector<std::string>& kept() const { return kept_; }

 private:
  void write_source(const std::string& name, const std::string& text);

  std::filesystem::path folder_;
  std::set<std::string> written_;  // the fingerprints of all sources that a dump has put there
  std::vector<std::string> kept_;
};

}  // namespace cutcp::bench
