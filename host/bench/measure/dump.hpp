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
  /// A source that the user has edited is left in place, and gets one of the `notes`.
  Dump(std::filesystem::path folder, const SourceFiles& files, std::vector<std::string>& notes);

  void add_build(const opencl::BuildRecord& build);

 private:
  void write_source(const std::string& name, const std::string& text);

  std::filesystem::path folder_;
  std::set<std::string> written_;  // the fingerprints of all sources that a dump has put there
  std::vector<std::string>& notes_;
};

}  // namespace cutcp::bench
