#include "cli/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "support/output_file.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

Slice slice_from(const Arguments& arguments) {
  const std::string word = lower_case(arguments.text("slice", "z"));
  const std::size_t axis = word.empty() ? std::string::npos : std::string("xyz").find(word[0]);
  std::optional<double> position;
  if (word.size() > 2 && word[1] == '=') position = parse_number(word.substr(2));
  if (axis == std::string::npos || (word.size() > 1 && !position)) {
    throw InputError(
        fmt::format("--slice takes an axis and a position in Å, such as z=12.5, not '{}'",
                    arguments.text("slice")));
  }
  return {static_cast<int>(axis), position};
}

// The options that shape the values, and that a header has no other place for.
std::string remark_from(const Arguments& arguments) {
  std::string text = arguments.has("periodic") ? " --periodic" : "";
  for (const char* name : {"model", "first", "last", "step", "every"}) {
    if (arguments.has(name)) text += fmt::format(" --{} {}", name, arguments.text(name));
  }
  if (arguments.has("skip-residues")) {
    text += fmt::format(" --skip-residues {}", fmt::join(arguments.texts("skip-residues"), ","));
  }
  return text.empty() ? text : "with" + text;
}

// The same for every way to spell a path.
std::filesystem::path identity(const std::string& path) {
  std::error_code error;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  return error ? std::filesystem::path(path) : resolved;
}

}  // namespace

OptionGroup output_options() {
  return {
      "Output",
      {{"units", "UNIT", "e/A (the default), kT/e, V or kcal/mol/e"},
       {"temperature", "K", "for kT/e (default 298.15)"},
       {"dielectric", "D", "divide the potential by this (default 1)"},
       {"slice", "AXIS=AT", "the plane that a .png shows, such as z=12.5 (default the middle)"}}};
}

MapFileOptions file_options_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const Units units{
      .unit = arguments.choice<Unit>("units", {{"e/A", Unit::e_per_angstrom},
                                               {"e/Å", Unit::e_per_angstrom},
                                               {"kT/e", Unit::kt_per_e},
                                               {"V", Unit::volt},
                                               {"volts", Unit::volt},
                                               {"kcal/mol/e", Unit::kcal_per_mol_per_e}}),
      .temperature = arguments.number("temperature", Units{}.temperature),
      .dielectric = arguments.number("dielectric", Units{}.dielectric)};
  units.validate();
  if (arguments.has("temperature") && units.unit != Unit::kt_per_e) {
    invocation.console.warn("--temperature has no effect without --units kT/e");
  }
  return {.units = units, .remark = remark_from(arguments), .slice = slice_from(arguments)};
}

void warn_of_unused_slice(const Invocation& invocation, std::span<const std::string> outputs) {
  const auto is_picture = [](const std::string& path) {
    return lower_case(path).ends_with(".png");
  };
  if (invocation.arguments.has("slice") && std::ranges::none_of(outputs, is_picture)) {
    invocation.console.warn("--slice has no effect without a .png output");
  }
}

void check_outputs(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  std::set<std::filesystem::path> written;
  for (const std::string& output : outputs) {
    OutputFile::check(output);
    if (!written.insert(identity(output)).second) {
      throw InputError(fmt::format("'{}' is given as an output twice", output));
    }
  }
  for (const std::string& input : inputs) {
    if (!input.empty() && written.contains(identity(input))) {
      throw InputError(fmt::format("an output would replace the input '{}'", input));
    }
  }
}

std::vector<std::string> paths_from(const Arguments& arguments,
                                    const std::vector<std::string>& names) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (arguments.has(name)) paths.push_back(arguments.text(name));
  }
  return paths;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace cutcp::cli
