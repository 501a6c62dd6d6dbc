#include "cli/map_job.hpp"

#include <algorithm>
#include <future>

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

// Some drivers' events do not tell the time. `bench` makes sure of them with extra solves; a single
// solve can only catch the impossible.
SolveTimes possible_times(const Console& console, const SolveTimes& times, double by_host) {
  constexpr double shortest_launch = 1e-7;
  if (times.kernel >= shortest_launch && times.kernel <= 1.05 * by_host) return times;
  console.warn("the device's clock is wrong, so the kernel's time is that of the whole solve");
  return {.binning = times.binning, .kernel = by_host};
}

}  // namespace

void ValueRange::include(const Slab& slab) {
  // Several running extremes let the compiler use vector instructions.
  const auto scan = [&]<class Real>(std::span<const Real> values) {
    constexpr std::size_t lanes = 32;
    std::array<Real, lanes> lows{};
    lows.fill(values.front());
    std::array<Real, lanes> highs = lows;
    const auto take = [&](std::size_t lane, Real value) {
      lows[lane] = value < lows[lane] ? value : lows[lane];
      highs[lane] = value > highs[lane] ? value : highs[lane];
    };
    for (; values.size() >= lanes; values = values.subspan(lanes)) {
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < lanes; ++lane) take(lane, values[lane]);
    }
    for (const Real value : values) take(0, value);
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

  // Drivers take longer to load than most files. If that fails, it fails again where it matters.
  std::future<void> drivers;
  if (parse_kernel(arguments.text("kernel", "auto")) != Kernel::reference) {
    drivers = std::async(std::launch::async, [] { devices(); });
  }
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
  // Never destroyed: the process is about to end, which frees a GPU sooner than its driver would.
  static Pipeline* kept = nullptr;
  kept = new Pipeline(outcome.solver.devices, outcome.solver.options);
  Pipeline& pipeline = *kept;
  outcome.start_seconds = starting.seconds();

  std::optional<Verifier> verifier;
  if (coverage && leads) verifier.emplace(atoms, lattice, settings, *coverage);
  pipeline.set_instruments({.poison = coverage.has_value()});
  Progress progress(invocation.console);
  const Stopwatch solving;
  stream_on_cluster(invocation.cluster, pipeline, atoms, lattice, settings, [&](const Slab& slab) {
    outcome.range.include(slab);
    if (verifier) verifier->check(slab);
    files.append(slab);
    progress.advance(slab.planes.end(), lattice.counts[2], "planes");
  });
  outcome.solve_times = pipeline.times();
  if (leads && !outcome.solver.devices.empty()) {
    outcome.solve_times =
        possible_times(invocation.console, outcome.solve_times, solving.seconds());
  }

  const auto is_charged = [](const Atom& atom) { return atom.charge != 0; };
  if (outcome.range.low == 0 && outcome.range.high == 0 && std::ranges::any_of(atoms, is_charged)) {
    invocation.console.warn(
        "the map is zero everywhere, as when each point is too near an atom or too far from all; "
        "check --origin, or use a larger --padding");
  }

  if (verifier) outcome.verification = verifier->result();
  if (!verifier || outcome.verification->passed()) files.commit();
  outcome.reading_seconds = reading_seconds;
  outcome.writing_seconds = files.seconds();
  outcome.frame = std::move(frame);
  return outcome;
}

}  // namespace cutcp::cli
