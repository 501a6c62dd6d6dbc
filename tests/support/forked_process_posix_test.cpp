#include "support/forked_process.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <vector>

#include "common/files.hpp"

namespace cutcp {
namespace {

TEST(ForkedProcess, AnswersThrowsAndCrashesWithoutHarmToItsParent) {
  const ForkedProcess::Serve serve = [](std::string_view question, std::span<std::byte> answer) {
    if (question == "crash") std::abort();
    if (question == "throw") throw std::runtime_error("as asked");
    std::ranges::fill(answer, static_cast<std::byte>(question.size()));
  };
  const ForkedProcess child(serve);
  const ForkedProcess sibling(serve);
  std::vector<std::byte> answer(1 << 20);  // more than a socket holds
  EXPECT_THAT([&] { child.ask("throw", answer); }, test::fails_with("as asked"));
  EXPECT_TRUE(child.ask("abc", answer));
  EXPECT_EQ(answer.back(), std::byte{3});
  EXPECT_FALSE(child.ask("crash", answer));
  EXPECT_FALSE(child.ask("abc", answer));
  EXPECT_TRUE(sibling.ask("abc", answer));
}

}  // namespace
}  // namespace cutcp
