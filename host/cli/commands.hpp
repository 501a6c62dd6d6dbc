// The program's commands. Each has a file of its name.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cutcp/job.hpp"

namespace cutcp::cli {

enum class Exit { done = 0, wrong_result = 1, bad_input = 2, system_failure = 3 };

/// All that a command is given.
struct Invocation {
  Arguments arguments;
  Console console;
  const Cluster& cluster;
};

enum class Ranks { all, leader };

struct Command {
  std::string name;
  std::string operands;  ///< as the usage line shows them
  std::string summary;   ///< one line
  std::string details;
  std::vector<std::string> examples;
  std::vector<OptionGroup> options;  ///< --help and --quiet are added to the first group
  Ranks ranks;                       ///< which of them run it under cutcp-mpi
  Exit (*run)(const Invocation&);

  /// Those of all groups.
  std::vector<Option> all_options() const;
};

/// Adds --quiet and --help.
void add_common_options(Command& command);

Command map_command();
Command frames_command();
Command points_command();
Command bench_command();
Command compare_command();
Command tune_command();
Command devices_command();
Command generate_command();
/// All of the above.
std::vector<Command> named_commands();
/// It has no name: the command line starts with its options.
Command parboil_command();

}  // namespace cutcp::cli
