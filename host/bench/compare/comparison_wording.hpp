// The parts of a comparison in words, alike in the terminal and on the page.
#pragma once

#include <cstddef>
#include <string>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {

/// Such as "[1]", for the first contender.
std::string tag(std::size_t contender);

/// Such as "+20.0%", for 1.2.
std::string percent_change(double ratio);

/// A ratio in words, and its interval: "1.20× slower than [1]" and "1.12 to 1.29", or
/// "inside the noise of [1]" and "-6.2% to +7.7%".
struct Finding {
  std::string words;
  std::string interval;
};
Finding finding(const Ratio& ratio, std::size_t yardstick);

/// Such as "new.json, 3 runs, label “nightly”".
std::string side_summary(const Side& side);

/// What the intervals mean, as lines of a paragraph.
std::string interval_explanation();

}  // namespace cutcp::bench
