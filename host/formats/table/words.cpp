#include "formats/table/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/text/ascii.hpp"
#include "formats/text/bohr.hpp"
#include "support/text.hpp"

namespace cutcp::table {
namespace {

// `list` has a space at each end and between its words.
bool is_listed(std::string_view word, std::string_view list) {
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

struct UnitNames {
  Length length;
  std::string_view names;
};

// The first three are in the order of LengthUnit. \xC5 is Å in Latin-1 and Windows-1252.
constexpr auto unit_names = std::to_array<UnitNames>(
    {{{"Å", 1}, " a aa ang angs angstrom angstroem Å å \u212B \xC5 Ångström ångström Ångstrom "},
     {{"bohr", angstroms_per_bohr}, " bohr au a0 "},
     {{"nm", 10}, " nm nanometer nanometre "},
     {{"pm", 0.01}, " pm picometer picometre "},
     {{"micrometres", 0}, " um \u00B5m \u03BCm micron micrometer micrometre "},
     {{"mm", 0}, " mm millimeter millimetre "},
     {{"cm", 0}, " cm centimeter centimetre "},
     {{"metres", 0}, " m meter metre "},
     {{"fractional coordinates", 0}, " frac fractional "}});

std::optional<Length> unit_of_word(std::string_view word) {
  if (word.size() > 4 && word.ends_with('s')) word.remove_suffix(1);
  for (const auto& [length, names] : unit_names) {
    if (is_listed(word, names)) return length;
  }
  return std::nullopt;
}

}  // namespace

Length length_of(LengthUnit unit) {
  return unit_names.at(static_cast<std::size_t>(unit)).length;
}

std::vector<std::string> words_of(std::string_view line) {
  // A no-break space, and the brackets of Chinese and Japanese keyboards.
  std::string text(line);
  for (const std::string_view mark : {"\u00A0", "（", "）"}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      std::fill_n(&text[at], mark.size(), ' ');
  }
  std::vector<std::string> words;
  const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || (c & 0x80) != 0; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(start, text.end(), in_word);
    if (start == end) break;
    std::string word = lower_case(std::string_view(start, end));
    if (!words.empty() &&
        is_listed(words.back() + '.' + word, " a.u a.0 atomic.unit atomic.units ")) {
      words.back() = "au";
    } else {
      words.push_back(std::string_view(start, end) == "Au" ? "gold" : std::move(word));
    }
  }
  return words;
}

std::optional<Length> unit_named(std::string_view text) {
  const std::vector<std::string> words = words_of(text);
  return words.size() == 1 ? unit_of_word(words[0]) : std::nullopt;
}

std::optional<Length> unit_stated(std::string_view text) {
  std::optional<Length> stated;
  const std::vector<std::string> words = words_of(text);
  // Alone, these are as likely to be gold or a time of day.
  if (words.size() == 1 && is_listed(words[0], " au pm ")) return std::nullopt;
  for (const std::string& word : words) {
    if (means_position(word) || is_listed(word,
                                          " all and are cartesian given grid in is length lengths "
                                          "of the unit units x xyz y z ")) {
      continue;
    }
    const std::optional<Length> unit = unit_of_word(word);
    // In "a grid of points", the first word is no unit.
    if (!unit || (stated && stated != unit) || (word.size() == 1 && word != words.back()))
      return std::nullopt;
    stated = unit;
  }
  return stated;
}

std::optional<Length> other_unit_mentioned(std::string_view text, const Length& used) {
  if (const std::optional<Length> stated = unit_stated(text); stated && stated != used)
    return stated;
  std::string previous;
  for (const std::string& word : words_of(text)) {
    const bool is_time = word == "pm" && is_whole_number(previous);
    const std::optional<Length> unit = unit_of_word(word);
    if (unit && unit != used && word != "a" && word != "m" && !is_time) return unit;
    previous = word;
  }
  return std::nullopt;
}

bool mentions_other_axes(std::string_view text) {
  std::string axes;
  for (const std::string& word : words_of(text)) {
    if (is_listed(word, " theta xzy yxz yzx zxy zyx ")) return true;
    if (is_listed(word, " x y z ") && !contains(axes, word[0])) axes += word;
  }
  return axes.size() > 1 && axes != "xyz";
}

bool mentions_total(std::string_view text) {
  return std::ranges::any_of(words_of(text), [](const std::string& word) {
    return is_listed(word, " average mean sum total ");
  });
}

bool means_position(std::string_view word) {
  return is_listed(word,
                   " coord coords coordinate coordinates point points pos position positions ");
}

}  // namespace cutcp::table
