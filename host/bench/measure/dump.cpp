#include "bench/measure/dump.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

#include "support/output_file.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

constexpr const char* fingerprints_file = "fingerprints.txt";

}  // namespace

Dump::Dump(std::filesystem::path folder, const SourceFiles& files, std::vector<std::string>& notes)
    : folder_(std::move(folder)), notes_(notes) {
  if (folder_.empty()) return;
  std::error_code ignored;  // Writing will name the cause.
  std::filesystem::create_directories(folder_, ignored);
  // An earlier build's files must not pass for this one's.
  for (const char* name : {"options.txt", "build.log", "program.bin"}) {
    std::filesystem::remove(folder_ / name, ignored);
  }
  std::ifstream list(folder_ / fingerprints_file);
  written_.insert(std::istream_iterator<std::string>(list), {});
  list.close();
  for (const auto& [name, text] : files) write_source(name, text);
}

void Dump::add_build(const opencl::BuildRecord& build) {
  if (folder_.empty()) return;
  write_source("program.cl", build.source.text);
  write_file(folder_ / "options.txt", build.source.options + '\n');
  write_file(folder_ / "build.log", build.log);
  if (build.binary.empty()) return;
  write_file(folder_ / "program.bin", std::string(build.binary.begin(), build.binary.end()));
}

void Dump::write_source(const std::string& name, const std::string& text) {
  std::error_code ignored;
  if (std::filesystem::exists(folder_ / name, ignored)) {
    std::ostringstream present;
    present << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    if (present.str() == text) return;
    if (!written_.contains(fingerprint(present.str()))) {
      return notes_.push_back("the dump left your edited " + name + " in place of what was built");
    }
  }
  written_.insert(fingerprint(text));
  std::string list;
  for (const std::string& entry : written_) list += entry + '\n';
  write_file(folder_ / fingerprints_file, list);
  write_file(folder_ / name, text);
}

}  // namespace cutcp::bench
