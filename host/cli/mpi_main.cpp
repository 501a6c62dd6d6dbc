// cutcp-mpi: the same commands, with an MPI job as the cluster. MPI's own failures abort the job,
// which is its default, so no status is checked here.
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/program.hpp"

namespace cutcp::cli {
namespace {

using namespace std::chrono_literals;

// MPI counts in int.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;

// MPI_Wait would spin, and take the core from a CPU device that is summing the next slab.
void wait_for(MPI_Request& request) {
  for (int done = 0;; std::this_thread::sleep_for(50us)) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
  }
}

template <class Byte, class Start>
void transfer(Start start, int peer, std::span<Byte> bytes) {
  for (std::size_t first = 0; first < bytes.size(); first += piece_bytes) {
    const auto count = static_cast<int>(std::min(piece_bytes, bytes.size() - first));
    MPI_Request request = MPI_REQUEST_NULL;
    start(&bytes[first], count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
    wait_for(request);
  }
}

Cluster mpi_cluster() {
  Cluster cluster{.send = [](int to, auto bytes) { transfer(MPI_Isend, to, bytes); },
                  .receive = [](int from, auto bytes) { transfer(MPI_Irecv, from, bytes); }};
  MPI_Comm_rank(MPI_COMM_WORLD, &cluster.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &cluster.size);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, cluster.rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &cluster.rank_on_node);
  MPI_Comm_free(&node);
  return cluster;
}

// The other ranks may be waiting for this one, so it takes them down with it.
void end_job(const Cluster& cluster, const Outcome& outcome) {
  // A mistake on the command line strikes all ranks at once. The leader then reports it alone.
  if (!cluster.leads()) std::this_thread::sleep_for(500ms);
  complain("error", fmt::format("rank {}: {}", cluster.rank, outcome.error));
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(outcome.status));
}

// Open MPI 4.1's mpirun can hang if a rank aborts while another is in MPI_Finalize. So no rank
// goes there until none can fail.
void finish_job() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  wait_for(request);
  MPI_Finalize();
}

}  // namespace
}  // namespace cutcp::cli

int main(int argc, char** argv) {
  // A rank's child is no part of the MPI job.
  if (argc == 2 && std::string_view(argv[1]) == cutcp::cli::serve_word) {
    return static_cast<int>(cutcp::cli::run("cutcp-mpi", argc, argv).status);
  }
  // Slabs are sent from the thread that summed them, one at a time.
  int threading = MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  const cutcp::Cluster cluster = cutcp::cli::mpi_cluster();
  const cutcp::cli::Outcome outcome =
      threading >= MPI_THREAD_SERIALIZED
          ? cutcp::cli::run("cutcp-mpi", argc, argv, cluster)
          : cutcp::cli::Outcome{cutcp::cli::Exit::system_failure,
                                "this MPI library does not offer MPI_THREAD_SERIALIZED"};
  if (!outcome.error.empty()) cutcp::cli::end_job(cluster, outcome);
  cutcp::cli::finish_job();
  return static_cast<int>(outcome.status);
}
