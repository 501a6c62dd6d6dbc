// Files and errors in tests.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "cutcp/error.hpp"

namespace cutcp::test {

/// A new folder that is removed with all it holds.
class TempFolder {
 public:
  TempFolder() {
    do {
      path_ = std::filesystem::temp_directory_path() /
              ("cutcp-test-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(path_));
  }
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      found.push_back(entry.path().filename().string());
    }
    return found;
  }

 private:
  std::filesystem::path path_;
};

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

/// Other people's data sets, which are not part of the project: the folder that CUTCP_TEST_DATA
/// names, or shared/data beside the checkout. Tests skip where it is absent.
inline std::filesystem::path outside_data() {
  const char* folder = std::getenv("CUTCP_TEST_DATA");
  return folder != nullptr ? folder : CUTCP_SOURCE_DIR "/../shared/data";
}

/// Matches a callable that throws `Kind` with `words` in its message.
template <class Kind = InputError>
auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(words));
}

}  // namespace cutcp::test
