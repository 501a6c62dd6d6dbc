#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// Its regular expressions would take longer to start than a small solve takes to run.
#define CXXOPTS_NO_REGEX
#include <algorithm>
#include <cmath>
#include <cxxopts.hpp>
#include <filesystem>
#include <numeric>

#include "cutcp/error.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

cxxopts::Options parser_for(std::span<const OptionGroup> groups) {
  cxxopts::Options parser("", "");
  parser.custom_help("").set_width(100).allow_unrecognised_options();
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      const auto value =
          option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>();
      if (!option.bare_value.empty()) value->implicit_value(option.bare_value);
      parser.add_options(group.title)(option.name, option.help, value, option.value);
    }
  }
  return parser;
}

[[noreturn]] void reject_option(const std::string& command, std::span<const OptionGroup> groups,
                                const std::string& word) {
  std::vector<std::string> known;
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options)
      known.push_back(fmt::format("--{}", option.long_name()));
  }
  const std::string name = word.substr(0, word.find('='));
  const std::optional<std::string> meant = closest(name, known);
  throw InputError(fmt::format("there is no option {}; {}see `{} --help`", name,
                               meant ? fmt::format("try {}, or ", *meant) : "", command));
}

// The parser would read "-cutoff" as -c -u -t -o ff, and write a file called "ff".
void reject_single_dashes(const std::string& command, std::span<const OptionGroup> groups,
                          const std::string& word) {
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (word.substr(0, word.find('=')) == fmt::format("-{}", option.long_name())) {
        reject_option(command, groups, word);
      }
    }
  }
}

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string describe(std::span<const OptionGroup> groups) {
  const cxxopts::Options parser = parser_for(groups);
  std::string text;
  for (const OptionGroup& group : groups) {
    std::string part = parser.help({group.title});
    for (const Option& option : group.options) {
      // The parser's own way to show a value that may be left out suggests a space before it.
      const std::string shown = fmt::format(" [={}(={})]", option.value, option.bare_value);
      if (const std::size_t at = part.find(shown); at != std::string::npos) {
        part.replace(at, shown.size(),
                     fmt::format("{:{}}", "[=" + option.value + "]", shown.size()));
      }
    }
    text += '\n' + part.substr(part.find(group.title));
  }
  return text;
}

std::optional<std::string> closest(const std::string& word, const std::vector<std::string>& known) {
  std::optional<std::string> best;
  std::size_t least = 3;
  for (const std::string& candidate : known) {
    const bool related =
        word.size() > 3 && (candidate.starts_with(word) || word.starts_with(candidate));
    const std::size_t distance = related ? 1 : edit_distance(lower_case(word), candidate);
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

Arguments::Arguments(const std::string& command, std::span<const OptionGroup> groups,
                     std::span<const std::string> words)
    : command_(command) {
  const auto end_of_options = std::find(words.begin(), words.end(), "--");
  std::vector<const char*> pointers{command.c_str()};
  for (const std::string& word : std::span(words.begin(), end_of_options)) {
    reject_single_dashes(command, groups, word);
    // The parser wants an = before a value that may be left out. A file may be called "all" too.
    if (word == "all" && std::string_view(pointers.back()) == "--verify" &&
        !std::filesystem::is_regular_file(word)) {
      pointers.back() = "--verify=all";
    } else {
      pointers.push_back(word.c_str());
    }
  }
  try {
    cxxopts::Options parser = parser_for(groups);
    const auto parsed = parser.parse(static_cast<int>(pointers.size()), pointers.data());
    for (const cxxopts::KeyValue& pair : parsed.arguments())
      values_[pair.key()].push_back(pair.value());
    for (const OptionGroup& group : groups) {
      for (const Option& option : group.options) {
        const std::string name = option.long_name();
        if (option.value.empty() && !parsed[name].as<bool>()) values_.erase(name);
      }
    }
    operands_ = parsed.unmatched();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}; see `{} --help`", error.what(), command));
  }
  for (const std::string& word : operands_) {
    if (word.size() > 1 && word[0] == '-') reject_option(command, groups, word);
  }
  if (end_of_options != words.end())
    operands_.insert(operands_.end(), end_of_options + 1, words.end());
}

void Arguments::require_operands(std::size_t least, std::size_t most,
                                 const std::string& expected) const {
  if (operands_.size() >= least && operands_.size() <= most) return;
  const std::string given =
      operands_.empty() ? "" : fmt::format(", not '{}'", fmt::join(operands_, "' '"));
  throw InputError(fmt::format("`{0}` takes {1}{2}; see `{0} --help`", command_, expected, given));
}

std::string Arguments::text(const std::string& name, const std::string& otherwise) const {
  return has(name) ? values_.at(name).back() : otherwise;
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

double Arguments::number(const std::string& name, double otherwise) const {
  if (!has(name)) return otherwise;
  if (const std::optional<double> value = parse_number(text(name))) return *value;
  throw InputError(fmt::format("--{} takes a number such as 1.5, not '{}'", name, text(name)));
}

int Arguments::integer(const std::string& name, int otherwise, int least, int most) const {
  if (!has(name)) return otherwise;
  const std::optional<double> value = parse_number(text(name));
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    throw InputError(fmt::format("--{} takes a whole number from {} to {}, not '{}'", name, least,
                                 most, text(name)));
  }
  return static_cast<int>(*value);
}

std::uint64_t Arguments::bytes(const std::string& name, std::uint64_t otherwise) const {
  if (!has(name)) return otherwise;
  std::string word = lower_case(text(name));
  if (word.ends_with('b')) word.resize(word.size() - (word.ends_with("ib") ? 2 : 1));
  const std::size_t unit = word.empty() ? std::string::npos : std::string("kmgt").find(word.back());
  if (unit != std::string::npos) word.pop_back();
  const double size = std::ldexp(parse_number(word).value_or(0), 10 * static_cast<int>(unit + 1));
  if (size < 1 || size > 0x1p62) {
    throw InputError(
        fmt::format("--{} takes a size such as 512M or 2G, not '{}'", name, text(name)));
  }
  return static_cast<std::uint64_t>(size);
}

std::size_t Arguments::index_of(const std::string& name, const std::string& word,
                                const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (lower_case(words[i]) == lower_case(word)) return i;
  }
  throw InputError(
      fmt::format("--{} takes one of {}, not '{}'", name, fmt::join(words, ", "), word));
}

}  // namespace cutcp::cli
