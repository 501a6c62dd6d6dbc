// How the programs of released versions check their results.
#pragma once

#include <stdexcept>
#include <string>

inline void check(bool holds, int line) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + " does not hold");
}
#define CHECK(...) check((__VA_ARGS__), __LINE__)

template <class Kind, class Work>
bool throws(const Work& work) try {
  work();
  return false;
} catch (const Kind&) {
  return true;
}
