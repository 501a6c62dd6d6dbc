// One map, summed by all ranks of a cluster.
#pragma once

#include "cli/cluster.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::cli {

/// The ranks take slabs in turn. The leader's sink receives all of them in order, and the others'
/// sinks none.
void stream_on_cluster(Cluster& cluster, Pipeline& pipeline, std::span<const Atom> atoms,
                       const Lattice& lattice, const Settings& settings, const SlabSink& sink);

}  // namespace cutcp::cli
