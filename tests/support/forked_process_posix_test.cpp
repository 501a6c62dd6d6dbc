#include "support/forked_process.hpp"

#include <gmock/gmock.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <thread>
#include <vector>

#include "common/files.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

using Outcome = ForkedProcess::Outcome;

constexpr ForkedProcess::Limits ample{.cpu_seconds = 60, .wall_seconds = 60};

void sleep_seconds(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void do_as_asked(std::string_view question, std::span<std::byte> answer) {
  if (question == "crash") std::abort();
  if (question == "throw") throw std::runtime_error("as asked");
  if (question == "wait") sleep_seconds(0.5);
  if (question == "suspend") {
    sleep_seconds(0.05);
    kill(getppid(), SIGSTOP);
    sleep_seconds(1.2);
    kill(getppid(), SIGCONT);
    sleep_seconds(0.2);
  }
  if (question == "hang") sleep_seconds(30);
  for (const Stopwatch stopwatch; question == "loop" && stopwatch.seconds() < 30;) {
  }
  std::ranges::fill(answer, static_cast<std::byte>(question.size()));
  if (const pid_t own = getpid(); question == "id") std::memcpy(answer.data(), &own, sizeof own);
}

pid_t id_of(ForkedProcess& child) {
  pid_t id = 0;
  EXPECT_EQ(child.ask("id", std::as_writable_bytes(std::span(&id, 1)), ample), Outcome::answered);
  return id;
}

TEST(ForkedProcess, AnswersThrowsAndCrashesWithoutHarmToItsParent) {
  ForkedProcess child(do_as_asked);
  ForkedProcess sibling(do_as_asked);
  std::vector<std::byte> answer(1 << 20);  // more than a socket holds
  EXPECT_THAT([&] { child.ask("throw", answer, ample); }, test::fails_with("as asked"));
  EXPECT_EQ(child.ask("abc", answer, ample), Outcome::answered);
  EXPECT_EQ(answer.back(), std::byte{3});
  EXPECT_EQ(child.ask("crash", answer, ample), Outcome::crashed);
  EXPECT_EQ(child.ask("abc", answer, ample), Outcome::crashed);
  EXPECT_EQ(sibling.ask("abc", answer, ample), Outcome::answered);
}

TEST(ForkedProcess, SpendsItsCpuTimeOnALoopButNotOnWaiting) {
  ForkedProcess child(do_as_asked);
  const ForkedProcess::Limits limits{.cpu_seconds = 0.1, .wall_seconds = 60};
  EXPECT_EQ(child.ask("wait", {}, limits), Outcome::answered);
  EXPECT_EQ(child.ask("loop", {}, limits), Outcome::crashed);
}

TEST(ForkedProcess, IsEndedAtItsDeadline) {
  ForkedProcess child(do_as_asked);
  const pid_t id = id_of(child);
  EXPECT_EQ(child.ask("hang", {}, {.cpu_seconds = 60, .wall_seconds = 0.2}), Outcome::timed_out);
  EXPECT_EQ(kill(id, 0), -1);
}

TEST(ForkedProcess, OutlivesTheThreadThatMadeIt) {
  std::optional<ForkedProcess> child;
  std::thread([&] { id_of(child.emplace(do_as_asked)); }).join();
  EXPECT_EQ(child->ask("wait", {}, ample), Outcome::answered);
}

// Returns a new process, once its own child has got the question. The process ends with status 0
// if it gets an answer.
pid_t start_parent_that_asks(const std::array<int, 2>& pipe_ends, const char* question,
                             const ForkedProcess::Limits& limits) {
  char byte = 0;
  const pid_t parent = fork();
  if (parent == 0) {
    ForkedProcess child([&](std::string_view asked, std::span<std::byte> answer) {
      if (write(pipe_ends[1], &byte, 1) == 1) do_as_asked(asked, answer);
    });
    _exit(child.ask(question, {}, limits) == Outcome::answered ? 0 : 1);
  }
  close(pipe_ends[1]);
  EXPECT_EQ(read(pipe_ends[0], &byte, 1), 1);
  return parent;
}

TEST(ForkedProcess, EndsWhenItsParentIsKilled) {
  for (const char* question : {"loop", "hang"}) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t parent = start_parent_that_asks(ends, question, ample);
    ASSERT_GT(parent, 0);
    kill(parent, SIGKILL);
    waitpid(parent, nullptr, 0);
    // The child is the last to hold the pipe open.
    pollfd closed{.fd = ends[0], .events = POLLIN};
    EXPECT_EQ(poll(&closed, 1, 10'000), 1) << question;
    close(ends[0]);
  }
}

TEST(ForkedProcess, DoesNotCountTheTimeThatItsParentIsSuspended) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t parent =
      start_parent_that_asks(ends, "suspend", {.cpu_seconds = 60, .wall_seconds = 1});
  int status = -1;
  EXPECT_EQ(waitpid(parent, &status, 0), parent);
  EXPECT_EQ(status, 0);
  close(ends[0]);
}

}  // namespace
}  // namespace cutcp
