// From a command line to an exit status.
#pragma once

#include <string>

#include "cli/commands.hpp"

namespace cutcp::cli {

/// The hidden command of the process in which `bench` calls the driver.
inline constexpr const char* serve_word = "serve-benchmark";

struct Outcome {
  Exit status = Exit::done;
  std::string error;  ///< for the caller to print; empty if the command ran to its end
};

/// `program` is "cutcp" or "cutcp-mpi".
Outcome run(const std::string& program, int argc, char** argv, const Cluster& cluster = {});

}  // namespace cutcp::cli
