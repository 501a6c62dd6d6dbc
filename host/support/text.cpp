#include "support/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

namespace cutcp {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> entries;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string& entry = entries.emplace_back(text.substr(start, end - start));
    entry.erase(entry.find_last_not_of(' ') + 1);
    entry.erase(0, entry.find_first_not_of(' '));
    start = end + 1;
  }
  return entries;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

std::vector<std::string> distinct_names(const std::vector<std::string>& paths) {
  // Each path's parts, from the last to the first.
  std::vector<std::vector<std::string>> parts;
  for (const std::string& path : paths) {
    std::vector<std::string>& own = parts.emplace_back();
    for (const auto& part : std::filesystem::path(path).lexically_normal().relative_path()) {
      if (!part.empty()) own.insert(own.begin(), part.string());
    }
  }
  std::vector<std::string> names;
  for (const std::vector<std::string>& own : parts) {
    std::set<std::size_t> telling{0};
    for (const std::vector<std::string>& other : parts) {
      telling.insert(std::ranges::mismatch(own, other).in1 - own.begin());
    }
    std::string& name = names.emplace_back();
    for (const std::size_t part : telling) {
      if (part < own.size()) name.insert(0, name.empty() ? own[part] : own[part] + '/');
    }
  }
  return names;
}

std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace cutcp
