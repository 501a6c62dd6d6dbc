#include "cli/input.hpp"

#include <fmt/core.h>

#include "cutcp/workload.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

Frame read_or_make(const Invocation& invocation, const std::string& name) {
  const Arguments& arguments = invocation.arguments;
  const PqrOptions options = pqr_options_from(invocation);
  const int model = arguments.integer("model", 1, 1);
  if (!is_workload(name)) return read_pqr_model(name, model, options);
  if (model != 1 || arguments.has("skip-residues")) {
    throw InputError(fmt::format("--model and --skip-residues need a PQR file, not {}", name));
  }
  return make_workload(name);
}

}  // namespace

OptionGroup input_options(Models models) {
  OptionGroup group{"Input",
                    {{"skip-residues", "NAMES", "leave these out, such as HOH,NA,CL"},
                     {"input-format", "pqr", "read a file that looks like PDB as PQR"}}};
  if (models == Models::one) group.options.push_back({"model", "N", "which MODEL (default 1)"});
  return group;
}

PqrOptions pqr_options_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  PqrOptions options{
      .assume_pqr = arguments.choice<bool>("input-format", {{"auto", false}, {"pqr", true}}),
      .warn = invocation.console.warnings()};
  for (const std::string& list : arguments.texts("skip-residues")) {
    for (const std::string& name : split_list(list)) {
      if (!name.empty()) options.skip_residues.push_back(name);
    }
  }
  return options;
}

Frame load_frame(const Invocation& invocation, const std::string& name) {
  Cluster& cluster = invocation.cluster;
  Frame frame = cluster.leads() ? read_or_make(invocation, name) : Frame{};
  std::vector<Cell> cells;
  if (frame.cell) cells.push_back(*frame.cell);
  cluster.broadcast(frame.atoms);
  cluster.broadcast(cells);
  if (!cells.empty()) frame.cell = cells.front();
  return frame;
}

const Cell& required_cell(const Frame& frame, const std::string& where) {
  if (frame.cell) return *frame.cell;
  throw InputError(fmt::format(
      "{}: --periodic needs a cell, and there is none, or it is all zero or damaged; a PQR file "
      "gives one in a CRYST1 line",
      where));
}

}  // namespace cutcp::cli
