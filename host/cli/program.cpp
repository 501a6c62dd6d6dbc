#include "cli/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "cli/manual.hpp"
#include "cutcp/bench/benchmark.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/trajectory.hpp"
#include "cutcp/version.hpp"
#include "support/output_file.hpp"
#include "support/terminal.hpp"

namespace cutcp::cli {
namespace {

std::string overview(const std::string& program) {
  std::string text = fmt::format(
      "Coulomb potential maps, and a benchmark that times them on OpenCL devices.\n\n"
      "Usage: {0} COMMAND [OPTION]...\n"
      "       {0} -i IN.pqr [-o lattice.dat] [--]    as Parboil's cutcp\n"
      "       {0} --version | --manual | --completions bash|zsh\n\nCommands:\n",
      program);
  for (const Command& command : named_commands()) {
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  return text +
         fmt::format(
             "\nExamples:\n  {0} bench\n  {0} map protein.pqr --potential coulomb -o protein.dx\n\n"
             "`{0} COMMAND --help` lists a command's options.\n"
             "An output called - is standard output; the summary then goes to standard "
             "error.\n"
             "Exit status: 0 done, 1 a wrong result or a regression, 2 bad usage or input, "
             "3 a device or\nsystem failure.\n",
             program);
}

std::string help(const std::string& call, const Command& command) {
  std::string text =
      fmt::format("{}.\n\nUsage: {} {}[OPTION]...\n\n{}\n{}\nExamples:\n", command.summary, call,
                  command.operands.empty() ? "" : command.operands + " ", command.details,
                  describe(command.options));
  for (const std::string& example : command.examples)
    text += fmt::format("  {} {}\n", call, example);
  return text;
}

std::string version_text(const std::string& program) {
  return fmt::format("{} {}\ntrajectories in NetCDF-4: {}\nMPI (cutcp-mpi): {}\n", program,
                     version(), reads_netcdf4() ? "yes" : "no", CUTCP_WITH_MPI ? "yes" : "no");
}

Command find_command(const std::string& program, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : named_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  std::optional<std::string> meant = closest(name, names);
  if (name.find_first_of(".:") != std::string::npos) meant = "map " + name;
  throw InputError(fmt::format("there is no command '{}'; {}see `{} --help`", name,
                               meant ? fmt::format("try `{} {}`, or ", program, *meant) : "",
                               program));
}

bool writes_standard_output(const Command& command, const Arguments& arguments) {
  std::vector<std::string> paths;
  for (const Option& option : command.all_options()) {
    if (!option.names_output()) continue;
    std::ranges::copy(arguments.texts(option.long_name()), std::back_inserter(paths));
  }
  if (arguments.has("every") && std::ranges::count(paths, "-") > 0) {
    throw InputError("--every writes numbered files, so its outputs cannot be standard output");
  }
  return std::ranges::any_of(paths, is_standard_output);
}

Exit dispatch(const std::string& program, std::vector<std::string> words, const Cluster& cluster) {
  Console console{.leads = cluster.leads()};
  if (words.empty()) throw InputError("a command is needed\n\n" + overview(program));
  if (words[0] == serve_word) {
    bench::serve_benchmark();
    return Exit::done;
  }
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    console.print(overview(program));
    return Exit::done;
  }
  if (words[0] == "--version") {
    console.print(version_text(program));
    return Exit::done;
  }
  if (words[0] == "--manual" || words[0] == "--completions") {
    console.print(words[0] == "--manual" ? manual_page()
                                         : completions(words.size() > 1 ? words[1] : ""));
    return Exit::done;
  }

  const bool named = !words[0].starts_with('-');
  Command command = named ? find_command(program, words[0]) : parboil_command();
  add_common_options(command);
  const std::string call = named ? program + " " + command.name : program;
  const Arguments arguments(call, command.options, std::span(words).subspan(named ? 1 : 0));
  if (arguments.has("help")) {
    console.print(help(call, command));
    return Exit::done;
  }
  if (command.ranks == Ranks::leader && !cluster.leads()) return Exit::done;
  console.quiet = arguments.has("quiet");
  console.output_is_taken = writes_standard_output(command, arguments);
  return command.run({arguments, console, cluster});
}

}  // namespace

std::vector<Option> Command::all_options() const {
  std::vector<Option> all;
  for (const OptionGroup& group : options)
    all.insert(all.end(), group.options.begin(), group.options.end());
  return all;
}

void add_common_options(Command& command) {
  command.options.front().options.push_back({"q,quiet", "", "no progress and no summary"});
  command.options.front().options.push_back({"h,help", "", "show this help"});
}

std::vector<Command> named_commands() {
  return {map_command(),     frames_command(), points_command(),  bench_command(),
          compare_command(), tune_command(),   devices_command(), generate_command()};
}

Outcome run(const std::string& program, int argc, char** argv, const Cluster& cluster) {
  prepare_output();
  try {
    return {dispatch(program, {argv + 1, argv + argc}, cluster)};
  } catch (const InputError& error) {
    return {Exit::bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Exit::system_failure, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {Exit::system_failure, error.what()};
  }
}

}  // namespace cutcp::cli
