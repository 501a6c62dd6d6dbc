// Finds the fastest device for a molecule, then averages its potential over frames there.
#include <algorithm>
#include <cutcp/bench.hpp>
#include <cutcp/cutcp.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc < 3) throw cutcp::InputError("usage: jobs MEAN.mrc IN.pqr [TRAJECTORY]...");
  const cutcp::Callbacks callbacks{
      .warn = [](const std::string& text) { std::cerr << text << '\n'; }};

  const cutcp::bench::Report report =
      cutcp::bench::run_benchmark({.inputs = {{argv[2]}},
                                   .devices = {"all"},
                                   .kernels = {cutcp::Kernel::automatic},
                                   .schedule = {.time = 1},
                                   .with_limit = false},
                                  callbacks);
  std::cout << cutcp::bench::result_table(report);
  const cutcp::bench::Result& best =
      *std::ranges::max_element(report.results, {}, &cutcp::bench::Result::pairs_per_second);
  if (!best.has_score()) throw cutcp::SystemError("no device gave a right map");

  const cutcp::FramesResult result =
      cutcp::run_frames({.inputs = {argv + 2, argv + argc},
                         .devices = {std::to_string(best.device.index)},
                         .outputs = {{cutcp::Statistic::mean, argv[1]}}},
                        callbacks);
  std::cout << "averaged " << result.frames << " frames on " << best.device.name << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
