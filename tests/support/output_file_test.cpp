#include <gmock/gmock.h>

#include <fmt/core.h>
#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <csignal>

#include "common/files.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/map_file.hpp"
#include "support/output_file.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

namespace fs = std::filesystem;

class Output : public testing::Test {
 protected:
  static void put(const fs::path& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
  }

  test::TempFolder folder;
};

TEST_F(Output, ReplacesAFileOnlyAtCommitAndKeepsItsMode) {
  const fs::path path = folder.write("out", "old");
  fs::permissions(path, fs::perms{0640});
  const fs::perms mode = fs::status(path).permissions();
  OutputFile first(path);
  first.write("new");
  OutputFile file = std::move(first);
  file.write_at(0, std::as_bytes(std::span("f", 1)));
  file.write("er");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "fewer");
  EXPECT_EQ(fs::status(path).permissions(), mode);
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST_F(Output, LeavesNothingWithoutCommit) {
  OutputFile(folder / "out").write("partial");
  OutputFile::check(folder / "out");
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST_F(Output, RefusesPathsThatCannotBeWritten) {
  EXPECT_THAT([&] { put(folder / "absent/out", ""); }, fails_with("cannot write"));
  EXPECT_THAT([&] { put(folder.path(), ""); }, fails_with("Is a directory"));
  EXPECT_THAT([&] { put("", ""); }, fails_with("empty"));
}

TEST_F(Output, TakesNamesInAnyScript) {
  put(folder / "Ångström 電位", "text");
  EXPECT_THAT(folder.names(), ElementsAre("Ångström 電位"));
}

#ifndef _WIN32
TEST_F(Output, AnOlderFileSurvivesAKill) {
  const fs::path path = folder.write("out", "old");
  const auto die_writing = [&] {
    OutputFile file(path);
    file.write("partial");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_file(path), "old");

#ifdef O_TMPFILE
  const int unnamed = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
  if (unnamed < 0) GTEST_SKIP() << "without unnamed files, a kill leaves a hidden one";
  close(unnamed);
  EXPECT_THAT(folder.names(), ElementsAre("out"));
#endif
}

TEST_F(Output, FollowsLinks) {
  fs::create_symlink("target", folder / "link");
  put(folder / "link", "first");
  put(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "target"), "second");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT([&] { put(folder / "loop", ""); }, fails_with("symbolic links"));
}

TEST_F(Output, WritesIntoAPipe) {
  const fs::path pipe = folder / "pipe.mrc";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  check_map_path(pipe);  // would wait for a reader if it opened the pipe
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  put(pipe, "text");
  std::string text(4, ' ');
  EXPECT_EQ(read(reader, text.data(), text.size()), 4);
  EXPECT_EQ(text, "text");
  EXPECT_THAT([&] { write_map(pipe, Map({.counts = {1, 1, 1}})); }, fails_with("to a pipe"));
  close(reader);
}

TEST_F(Output, ContinuesAFileThatIsAlreadyOpen) {
  const int log = open(folder.write("log", "old ").c_str(), O_WRONLY | O_APPEND);
  put(fmt::format("/dev/fd/{}", log), "new");
  close(log);
  EXPECT_EQ(read_file(folder / "log"), "old new");
}

TEST_F(Output, RefusesAReadOnlyFile) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any file";
  fs::permissions(folder.write("out", "old"), fs::perms::owner_read);
  EXPECT_THAT([&] { put(folder / "out", "new"); }, fails_with("Permission denied"));
}
#endif

}  // namespace
}  // namespace cutcp::test
