// Times the library's calls as a user makes them, by the host's clock, and verifies each result.
// scripts/time-calls.sh runs it. It builds against release 1.2 too, so that two can be compared.
//
//   calls SCRATCH_FOLDER MAP_INPUT FRAMES [PART_OF_A_NAME]...
//
// It prints a row for each call: its name, a tab, and its figure.
#include <chrono>
#include <cstring>
#include <cutcp/bench.hpp>
#include <cutcp/cutcp.hpp>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <random>
#include <sstream>

#include "xtc_writer.hpp"

namespace benchmark {
namespace {

using namespace cutcp;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The median in ms, after a warm-up. A slow call gets fewer repeats.
double milliseconds(const std::function<void()>& call, std::size_t most = 100) {
  call();
  const double start = now();
  for (int n = 0; n < 10 && now() < start + 0.2; ++n) call();
  std::vector<double> samples;
  while (samples.size() < 3 || (samples.size() < most && now() < start + 0.7)) {
    const double before = now();
    call();
    samples.push_back(1e3 * (now() - before));
  }
  return bench::median(samples);
}

void require(bool verified) {
  if (!verified) throw std::runtime_error("the result is wrong");
}

std::vector<Vec3> random_points(std::size_t count, double side) {
  std::mt19937_64 random(1);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) {
    for (double& x : point) x = side * std::ldexp(static_cast<double>(random()), -64);
  }
  return points;
}

std::string contents(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

// Two .npy files of floats, to within the rounding of a mean.
bool have_the_same_values(const std::string& first, const std::string& second) {
  const std::size_t header = first.find('\n') + 1;
  if (first.size() != second.size() || first.size() <= header) return false;
  for (std::size_t at = header; at < first.size(); at += sizeof(float)) {
    float a = 0, b = 0;
    std::memcpy(&a, &first[at], sizeof a);
    std::memcpy(&b, &second[at], sizeof b);
    // Beside an atom, neighbouring floats are more than 1e-6 apart.
    if (!(std::abs(a - b) <= 1e-6) && std::nextafter(a, b) != b) return false;
  }
  return true;
}

bool have_the_same_profile(const std::string& first, const std::string& second) {
  std::istringstream a(first.substr(first.find('\n'))), b(second.substr(second.find('\n')));
  int rows = 0;
  char comma = 0;
  for (double z = 0, one = 0, other = 0; a >> z >> comma >> one && b >> z >> comma >> other;
       ++rows) {
    if (!(std::abs(one - other) <= 1e-6)) return false;
  }
  return rows > 0 && a.eof();
}

// These also compile against older releases, whose defaults differ.
const Settings short_range{.potential = Potential::short_range};
const Settings coulomb{.potential = Potential::coulomb};

// The lattice of `cutcp bench`.
Lattice lattice_around(const Atoms& atoms) {
  return Lattice::around(atoms, default_spacing, 0.5);
}

class Calls {
 public:
  explicit Calls(const std::vector<std::string>& words)
      : folder_(words.at(0)),
        map_input_(words.at(1)),
        frames_((std::stoi(words.at(2)) + cycle - 1) / cycle * cycle),
        wanted_(words.begin() + 3, words.end()) {}

  void time_kernels() const {
    const auto kernel = [&](const std::string& name, const Settings& settings) {
      row("kernel, " + name, "ms", [&] {
        const bench::Result result = bench::run_benchmark({.inputs = {{map_input_}},
                                                           .settings = settings,
                                                           .kernels = {Kernel::automatic},
                                                           .schedule = {.time = 1},
                                                           .with_limit = false})
                                         .results.at(0);
        require(result.verified);
        return 1e3 * bench::median(result.kernel_samples);
      });
    };
    kernel("short", short_range);
    kernel("coulomb", coulomb);
    kernel("screened", {.potential = Potential::screened});
    kernel("coulomb at tolerance 1e-2", {.potential = Potential::coulomb, .tolerance = 1e-2});
  }

  void time_maps() const {
    const Frame input = load_input({map_input_});
    const Atoms& atoms = input.atoms;
    const Lattice lattice = lattice_around(atoms);
    Solver solver(default_device());
    const auto check = [&](const Map& map, const Settings& settings) {
      const Verification outcome = verify(atoms, map, settings);
      require(outcome.passed() && outcome.relative_l2_error <= 1e-4);
    };
    const auto reused = [&](const std::string& name, const Settings& settings) {
      row("solve_into, " + name, "ms", [&] {
        Map map = solver.make_map(lattice);
        const double time = milliseconds([&] { solver.solve_into(atoms, map, settings); });
        check(map, settings);
        return time;
      });
    };
    reused("short", short_range);
    reused("coulomb", coulomb);
    // Parboil's files state no cell.
    const Cell cell = input.cell.value_or(Cell::from_parameters({100, 100, 100}, {90, 90, 90}));
    reused("coulomb, periodic", {.potential = Potential::coulomb, .cell = cell});
    const auto in_cell = [&](const std::string& name, Settings settings, double spacing) {
      row("solve, " + name + ", periodic", "ms", [&] {
        settings.cell = cell;
        const Lattice points = Lattice::around(atoms, spacing, 0.5);
        const double time = milliseconds([&] { solver.solve(atoms, points, settings); });
        check(solver.solve(atoms, points, settings), settings);
        return time;
      });
    };
    in_cell("smear 1 at spacing 1", smeared_settings(1), 1);
    row("solve_into, coulomb, with an ion 1,000 Å away", "ms", [&] {
      Atoms with_ion = atoms;
      with_ion.push_back({{1000, 50, 50}, 1});
      Map map = solver.make_map(lattice);
      const double time = milliseconds([&] { solver.solve_into(with_ion, map, coulomb); });
      require(verify(with_ion, map, coulomb).passed());
      return time;
    });
    for (const bool keeps_all : {false, true}) {
      row(keeps_all ? "solve, all maps kept" : "solve, earlier maps dropped", "ms", [&] {
        std::vector<Map> maps;
        const auto call = [&] {
          maps.push_back(solver.solve(atoms, lattice_around(atoms), short_range));
          if (!keeps_all && maps.size() > 1) maps.erase(maps.begin());
        };
        const double time = milliseconds(call, keeps_all ? 30 : 100);
        check(maps.back(), short_range);
        return time;
      });
    }
  }

  void time_points() const {
    PointSolver solver(default_device());
    // With a count of 0, the points are the atoms.
    const auto at = [&](const std::string& name, int side, std::size_t count, bool periodic) {
      const std::string workload = "water:" + std::to_string(side);
      row("points, " + name + ", " + workload + (periodic ? ", periodic" : ", open"), "ms", [&] {
        const Frame water = make_workload(workload);
        std::vector<Vec3> points = random_points(count, side);
        for (const Atom& atom : count == 0 ? water.atoms : Atoms()) points.push_back(atom.position);
        Settings settings = coulomb;
        if (periodic) settings.cell = water.cell;
        PointValues values;
        const double time =
            milliseconds([&] { values = solver.solve(water.atoms, points, settings); });
        const PointVerification outcome = verify_points(water.atoms, points, values, settings, {},
                                                        Precision::float32, Coverage::sample);
        require(outcome.passed() && outcome.field_l2_error <= 1e-5);
        return time;
      });
    };
    for (const int side : {30, 47, 100, 200, 215}) at("all atoms", side, 0, true);
    for (const int side : {47, 100, 215}) at("all atoms", side, 0, false);
    row("points, all atoms, water:100, open, with an ion 1,000 Å away", "ms", [&] {
      Atoms atoms = make_workload("water:100").atoms;
      atoms.push_back({{1000, 50, 50}, 1});
      std::vector<Vec3> points;
      for (const Atom& atom : atoms) points.push_back(atom.position);
      const double time = milliseconds([&] { solver.solve(atoms, points, coulomb); });
      require(verify_points(atoms, points, solver.solve(atoms, points, coulomb), coulomb).passed());
      return time;
    });
    for (const bool periodic : {false, true}) {
      at("a million", 100, 1'000'000, periodic);
      at("five", 100, 5, periodic);
    }
  }

  // A ball of water stands for a protein of 3,000 atoms.
  void time_poisson_boltzmann() const {
#if __has_include(<cutcp/pb.hpp>)
    Atoms atoms = make_workload("water:60").atoms;
    std::ranges::stable_sort(atoms, {}, [](const Atom& atom) {
      return std::hypot(atom.position[0] - 30, atom.position[1] - 30, atom.position[2] - 30);
    });
    atoms.resize(3000);
    const std::vector radii(atoms.size(), 1.6);
    PbSolver solver(default_device());
    for (const auto& [count, linear] : {std::pair(161, true), {161, false}, {321, true}}) {
      const Lattice lattice{{-10, -10, -10}, {count, count, count}, 80.0 / (count - 1)};
      const Settings settings{.potential = Potential::poisson_boltzmann,
                              .solvation = {.linear = linear}};
      row(std::string("pb, ") + (linear ? "linear, " : "full, ") + std::to_string(count) +
              "³ points",
          "ms", [&] {
            const auto solve = [&] { return solver.solve(atoms, radii, lattice, settings); };
            const double time = milliseconds(solve);
            require(solver.verify(atoms, radii, solve(), settings).passed());
            return time;
          });
    }
#endif
  }

  void time_frames() const {
    const auto mean = [&](const std::string& name, const Settings& settings, double spacing) {
      const FramesJob job{.settings = settings, .lattice = {spacing}, .periodic = true};
      const auto run = [](FramesJob& own, const std::string& output, const Callbacks& callbacks) {
        own.outputs = {{Statistic::mean, output + ".npy"}};
        return run_frames(own, callbacks);
      };
      frame_rate("frames, " + name, job, run, [](const std::string& one, const std::string& all) {
        return have_the_same_values(contents(one + ".npy"), contents(all + ".npy"));
      });
    };
    mean("short", short_range, default_spacing);
    mean("coulomb", coulomb, default_spacing);
    mean("smear 2.83 at spacing 1", smeared_settings(2.83), 1);
    mean("smear 1 at spacing 1", smeared_settings(1), 1);

    const auto profile = [](FramesJob& job, const std::string& output, const Callbacks& callbacks) {
      if (job.verify) job.outputs = {{Statistic::mean, output + ".npy"}};
      job.profile.outputs = {output + ".csv"};
      return run_frames(job, callbacks);
    };
    frame_rate("frames, profile",
               FramesJob{.settings = smeared_settings(1), .lattice = {1}, .periodic = true},
               profile, [](const std::string& one, const std::string& all) {
                 return have_the_same_profile(contents(one + ".csv"), contents(all + ".csv"));
               });

    const auto run = [](PointsJob& job, const std::string& output, const Callbacks& callbacks) {
      job.output = output + ".csv";
      return run_points(job, callbacks);
    };
    frame_rate("frames, points at two atoms", PointsJob{.atoms = {{1, 2}}, .periodic = true}, run,
               [](const std::string& one, const std::string& all) {
                 return contents(all + ".csv").starts_with(contents(one + ".csv"));
               });
  }

 private:
  static constexpr int cycle = 16;  // of the trajectory's frames

  void row(const std::string& name, const char* unit,
           const std::function<double()>& measure) const {
    const auto is_in_name = [&](const std::string& part) {
      return name.find(part) != std::string::npos;
    };
    if (!wanted_.empty() && std::ranges::none_of(wanted_, is_in_name)) return;
    std::cout << name << '\t' << std::flush;
    const double figure = measure();
    std::cout << std::fixed
              << std::setprecision(figure < 10    ? 2
                                   : figure < 100 ? 1
                                                  : 0)
              << figure << ' ' << unit << '\n'
              << std::flush;
  }

  // From the end of the first frame, which may compile, until the call returns. The frames repeat
  // in a cycle, so the output must agree with that of a verified run over one cycle.
  template <class Job, class Run, class Agree>
  void frame_rate(const std::string& name, Job job, const Run& run, const Agree& agree) const {
    row(name, "frames/s", [&] {
      const std::string one = (folder_ / "one-cycle").string();
      const std::string all = (folder_ / "all-cycles").string();
      job.inputs = trajectory();
      Job verified = job;
      verified.last = cycle;
      verified.verify = Coverage::automatic;
      const auto outcome = run(verified, one, {}).verification;
      require(outcome && outcome->passed());

      double start = 0;
      const auto note_start = [&](const Progress& progress) {
        if (progress.what == "frames" && start == 0) start = now();
      };
      const std::int64_t frames = run(job, all, {.progress = note_start}).frames;
      const double seconds = now() - start;
      require(frames == frames_ && agree(one, all));
      return static_cast<double>(frames - 1) / seconds;
    });
  }

  // water:100, whose cell breathes by up to 0.3% as under a barostat.
  std::vector<std::string> trajectory() const {
    const std::filesystem::path pqr = folder_ / "water.pqr";
    const std::filesystem::path xtc = folder_ / ("water-" + std::to_string(frames_) + ".xtc");
    if (std::filesystem::exists(xtc)) return {pqr.string(), xtc.string()};
    const Frame water = write_workload("water:100", pqr);
    std::vector<std::string> distinct;
    for (int n = 0; n < cycle; ++n) {
      const double scale = 1 + 0.003 * std::sin(n);
      Atoms atoms = water.atoms;
      for (Atom& atom : atoms) {
        for (double& x : atom.position) x *= scale;
      }
      const double side = 100 * scale;
      distinct.push_back(
          XtcFrame(atoms, Cell::from_parameters({side, side, side}, {90, 90, 90})).bytes());
    }
    std::ofstream file(xtc, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    for (int n = 0; n < frames_; ++n) file << distinct[n % distinct.size()];
    return {pqr.string(), xtc.string()};
  }

  std::filesystem::path folder_;
  std::string map_input_;
  int frames_;
  std::vector<std::string> wanted_;
};

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) try {
  if (argc < 4) throw std::runtime_error("usage: calls FOLDER MAP_INPUT FRAMES [NAME]...");
  const benchmark::Calls calls({argv + 1, argv + argc});
  calls.time_kernels();
  calls.time_maps();
  calls.time_points();
  calls.time_poisson_boltzmann();
  calls.time_frames();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
