#include "cli/program.hpp"

int main(int argc, char** argv) {
  const cutcp::cli::Outcome outcome = cutcp::cli::run("cutcp", argc, argv);
  if (!outcome.error.empty()) cutcp::cli::complain("error", outcome.error);
  return static_cast<int>(outcome.status);
}
