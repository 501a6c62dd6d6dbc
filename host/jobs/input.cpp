// One frame, from a workload or from the files that a job names.
#include <fmt/core.h>

#include "cutcp/internal/steps.hpp"
#include "cutcp/job.hpp"
#include "cutcp/trajectory.hpp"
#include "cutcp/workload.hpp"
#include "formats/pqr/reader.hpp"
#include "formats/topology/file_kinds.hpp"

namespace cutcp {
namespace {

// Every workload is water.
System water_of(const Input& input) {
  if (input.model.value_or(1) != 1 || !input.pqr.skip_residues.empty() ||
      !input.positions.empty()) {
    throw InputError(
        fmt::format("`model`, `skip_residues` and a file of positions need a PQR file or another "
                    "topology, not {}",
                    input.name));
  }
  System system{make_workload(input.name)};
  Topology& topology = system.topology;
  for (std::int32_t n = 0; n < std::ssize(system.frame.atoms); ++n) {
    topology.charges.push_back(system.frame.atoms[n].charge);
    topology.elements.push_back(n % 3 == 0 ? 8 : 1);
    topology.names.emplace_back(std::array{"O", "H1", "H2"}[n % 3]);
    topology.residues.push_back(n / 3);
    if (n % 3 > 0) topology.bonds.push_back({n - n % 3, n});
    system.places.push_back({n + 1, n / 3 + 1});
  }
  topology.residue_names.assign(topology.size() / 3, "HOH");
  return system;
}

}  // namespace

System load_system(const Input& input) {
  if (is_workload(input.name)) return water_of(input);
  if (input.positions.empty() && !input.pqr.topology &&
      kind_of_file(input.name, input.pqr) == FileKind::pqr) {
    PqrReader reader(input.name, input.pqr);
    Frame frame = read_model(reader, input.model, input.pqr.warn);
    return {std::move(frame), reader.topology(), reader.places()};
  }

  std::vector<std::filesystem::path> files{input.name};
  if (!input.positions.empty()) {
    if (holds_charges(kind_of_file(input.positions, input.pqr))) {
      throw InputError(
          fmt::format("'{}' is not a file of positions, such as .pdb, .gro, .rst7 or a trajectory; "
                      "a map has one input",
                      input.positions));
    }
    files.emplace_back(input.positions);
  }
  const int model = input.model.value_or(1);
  if (model < 1) throw InputError(fmt::format("`model` must be 1 or more, not {}", model));
  FrameReader reader(files, input.pqr);
  System system;
  int passed = 0;
  while (passed + 1 < model && reader.skip()) ++passed;
  if (!reader.next(system.frame)) {
    throw InputError(fmt::format("{}: there is no `model` {}, as the file holds only {}",
                                 files.back().string(), model, passed));
  }
  system.topology = reader.topology();
  system.places.assign(reader.places().begin(), reader.places().end());
  if (!input.model && input.pqr.warn && reader.skip()) {
    input.pqr.warn(
        fmt::format("{}: using the first of its models or frames; `model` picks another, and "
                    "`cutcp frames` takes them all",
                    files.back().string()));
  }
  return system;
}

Frame load_input(const Input& input) {
  return load_system(input).frame;
}

}  // namespace cutcp
