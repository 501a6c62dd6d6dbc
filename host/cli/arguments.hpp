// A command's options: how they are declared, and how their values are read.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cutcp::cli {

struct Option {
  std::string name;   ///< "cutoff", or "o,output" with a letter
  std::string value;  ///< what the help calls its value; empty for a flag
  std::string help;
  std::string bare_value;  ///< if given, the value may be left out, and needs an = otherwise

  std::string long_name() const { return name.substr(name.find(',') + 1); }
  /// Empty if it has none.
  std::string letter() const { return name == long_name() ? "" : name.substr(0, 1); }
  /// Whether its value is the path of a file to write.
  bool names_output() const { return value == "OUT"; }
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// The part of a command's help that lists its options.
std::string describe(std::span<const OptionGroup> groups);

/// The one of `known` that `word` is most likely a slip for, if any is near.
std::optional<std::string> closest(const std::string& word, const std::vector<std::string>& known);

/// Each reader throws InputError, naming the option, if the value is not of its kind.
/// Where an option is repeated, the last value counts.
class Arguments {
 public:
  /// `command` is what to type before --help, for the messages.
  Arguments(const std::string& command, std::span<const OptionGroup> groups,
            std::span<const std::string> words);

  const std::vector<std::string>& operands() const { return operands_; }
  /// Throws InputError, with `expected` in its message, for any other number of operands.
  void require_operands(std::size_t least, std::size_t most, const std::string& expected) const;

  bool has(const std::string& name) const { return values_.contains(name); }
  std::string text(const std::string& name, const std::string& otherwise = "") const;
  std::vector<std::string> texts(const std::string& name) const;
  double number(const std::string& name, double otherwise) const;
  int integer(const std::string& name, int otherwise, int least,
              int most = std::numeric_limits<int>::max()) const;
  /// Such as 512M or 2G, in powers of 1024.
  std::uint64_t bytes(const std::string& name, std::uint64_t otherwise) const;

  /// Looks a word up, in any case, among the ones that the option takes.
  template <class Value>
  static Value choose(const std::string& name, const std::string& word,
                      const std::vector<std::pair<std::string, Value>>& choices) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    return choices[index_of(name, word, words)].second;
  }
  /// The first choice is the default.
  template <class Value>
  Value choice(const std::string& name,
               const std::vector<std::pair<std::string, Value>>& choices) const {
    return choose(name, text(name, choices.front().first), choices);
  }

 private:
  static std::size_t index_of(const std::string& name, const std::string& word,
                              const std::vector<std::string>& words);

  std::string command_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace cutcp::cli
