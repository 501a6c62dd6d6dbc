// Text and parallel loops.
#include <gmock/gmock.h>

#include <atomic>

#include "common/files.hpp"
#include "support/figures.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

TEST(Text, SplitsParsesAndFormats) {
  EXPECT_THAT(split_list(" a, b c ,, "), ElementsAre("a", "b c", "", ""));
  EXPECT_EQ(parse_number("+1.5e1"), 15);
  for (const char* text : {"", "+", "+-1", "1,5", " 1", "inf", "1e999"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
  EXPECT_EQ(fingerprint("a"), "af63dc4c8601ec8c");
  EXPECT_EQ(format_bytes(32'969'632), "33.0 MB");
}

TEST(ParallelFor, VisitsEachIndexOnceAndPassesOnExceptions) {
  std::vector<std::atomic<int>> visits(1000);
  parallel_for(std::ssize(visits), [&](std::int64_t i) { ++visits[i]; });
  for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
  const auto fail_once = [](std::int64_t i) {
    if (i == 500) throw InputError("at 500");
  };
  EXPECT_THAT([&] { parallel_for(1000, fail_once); }, fails_with("at 500"));
}

}  // namespace
}  // namespace cutcp::test
