#include "cli/map_job.hpp"

#include <algorithm>

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/shared_solve.hpp"

namespace cutcp::cli {
namespace {

// The files of one map. None gets its name until all are complete.
class MapFiles {
 public:
  MapFiles(const std::vector<std::string>& paths, const Lattice& lattice, Precision precision,
           const MapFileOptions& options) {
    for (const std::string& path : paths) writers_.emplace_back(path, lattice, precision, options);
  }

  void append(const Slab& slab) {
    const Stopwatch stopwatch;
    for (MapWriter& writer : writers_) writer.append(slab);
    seconds_ += stopwatch.seconds();
  }

  void commit() {
    const Stopwatch stopwatch;
    for (MapWriter& writer : writers_) writer.finish();
    for (MapWriter& writer : writers_) writer.commit();
    seconds_ += stopwatch.seconds();
  }

  double seconds() const { return seconds_; }

 private:
  std::vector<MapWriter> writers_;
  double seconds_ = 0;
};

}  // namespace

void ValueRange::include(const Slab& slab) {
  // Several running extremes let the compiler use vector instructions.
  const auto scan = [&]<class Real>(std::span<const Real> values) {
    constexpr std::size_t lanes = 32;
    std::array<Real, lanes> lows{};
    lows.fill(values.front());
    std::array<Real, lanes> highs = lows;
    for (; !values.empty(); values = values.subspan(std::min(lanes, values.size()))) {
      for (std::size_t i = 0; i < std::min(lanes, values.size()); ++i) {
        lows[i] = values[i] < lows[i] ? values[i] : lows[i];
        highs[i] = values[i] > highs[i] ? values[i] : highs[i];
      }
    }
    low = std::min<double>(low, *std::min_element(lows.begin(), lows.end()));
    high = std::max<double>(high, *std::max_element(highs.begin(), highs.end()));
  };
  std::visit(scan, slab.values);
}

MapOutcome run_map_job(const Invocation& invocation, const std::string& input,
                       const std::vector<std::string>& outputs, MapFileOptions file_options) {
  const Arguments& arguments = invocation.arguments;
  const bool leads = invocation.cluster.leads();
  const LatticeChoice choice(arguments);
  const Settings& settings = choice.settings();
  const std::optional<Coverage> coverage = coverage_from(arguments);
  if (leads) check_outputs(outputs, {&input, 1});

  const Stopwatch reading;
  Frame frame = load_frame(invocation, input);
  const double reading_seconds = reading.seconds();
  const bool periodic = arguments.has("periodic");
  const Lattice lattice =
      choice.around(periodic ? required_cell(frame, input).extent() : extent_of(frame.atoms));

  file_options.source = input;
  file_options.settings = settings;
  file_options.molecule = &frame;
  MapFiles files(leads ? outputs : std::vector<std::string>(), lattice,
                 solver_options_from(arguments).precision, file_options);
  const Atoms images =
      periodic ? periodic_images(frame.atoms, *frame.cell, lattice, settings) : Atoms();
  const Atoms& atoms = periodic ? images : frame.atoms;

  const Stopwatch starting;
  MapOutcome outcome{.lattice = lattice, .solver = SolverChoice(invocation)};
  Pipeline pipeline(outcome.solver.devices, outcome.solver.options);
  outcome.start_seconds = starting.seconds();

  std::optional<Verifier> verifier;
  if (coverage && leads) verifier.emplace(atoms, lattice, settings, *coverage);
  pipeline.set_instruments({.poison = coverage.has_value()});
  Progress progress(invocation.console);
  stream_on_cluster(invocation.cluster, pipeline, atoms, lattice, settings, [&](const Slab& slab) {
    outcome.range.include(slab);
    if (verifier) verifier->check(slab);
    files.append(slab);
    progress.advance(slab.planes.end(), lattice.counts[2], "planes");
  });
  outcome.solve_times = pipeline.times();

  if (verifier) outcome.verification = verifier->result();
  if (!verifier || outcome.verification->passed()) files.commit();
  outcome.reading_seconds = reading_seconds;
  outcome.writing_seconds = files.seconds();
  outcome.frame = std::move(frame);
  return outcome;
}

}  // namespace cutcp::cli
