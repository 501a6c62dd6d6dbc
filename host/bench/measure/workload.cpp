#include "bench/measure/workload.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cutcp/error.hpp"
#include "model/pairs.hpp"
#include "support/checks.hpp"
#include "support/text.hpp"

namespace cutcp::bench {

Workload::Workload(const std::string& name, Atoms given_atoms, const Lattice& given_lattice,
                   const Settings& given_settings, Precision precision)
    : atoms(std::move(given_atoms)), lattice(given_lattice), settings(given_settings) {
  require_host_memory(static_cast<double>(lattice.points() * value_size(precision)), "the map");
  // A file's folder may hold the user's name.
  record = {.name = std::filesystem::path(name).filename(),
            .hash = fingerprint(
                {reinterpret_cast<const char*>(atoms.data()), atoms.size() * sizeof(Atom)}),
            .atoms = std::ssize(atoms),
            .counts = lattice.counts,
            .origin = lattice.origin,
            .pairs = count_pairs(atoms, lattice, settings.cutoff)};
  if (record.pairs == 0) {
    throw InputError(
        fmt::format("{}: no charged atom reaches the lattice, so there is nothing to time", name));
  }
  settings_record = {.cutoff = settings.cutoff,
                     .spacing = lattice.spacing,
                     .exclusion = settings.exclusion,
                     .precision = precision == Precision::float32 ? "single" : "double"};
}

}  // namespace cutcp::bench
