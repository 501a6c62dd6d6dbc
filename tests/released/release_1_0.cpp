// A program written against the headers of release 1.0, which must build and pass with every later
// one. Never edit it to follow a change. Structs are filled by position, which pins their order.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cutcp/cutcp.hpp>
#include <fstream>
#include <iostream>

#include "check.hpp"

using namespace cutcp;

namespace {

const Atoms ion{{{0, 0, 0}, 2}};
const Lattice line{{0, 0, 0}, {9, 1, 2}, 0.5};
const Settings settings{6, 1};
// At point (6, 0, 0), which is 3 Å from the ion.
constexpr double expected = 2 * 0.75 * 0.75 / 3;

bool is_near(double value, double wanted) {
  return std::abs(value - wanted) < 1e-5;
}

void use_model() {
  CHECK(version().starts_with("1."));
  CHECK(max_atoms > 0 && max_coordinate > 0 && max_charge > 0 && max_points > max_points_per_plane);
  CHECK(Settings{} == (Settings{12, 1}) && Settings{12, 0}.exclusion_radius() == 0.001);
  CHECK(Lattice::around(ion) ==
        (Lattice{{-default_padding, -0.5, -0.5}, {3, 3, 3}, default_spacing}));
  CHECK(Lattice::around(extent_of(ion), 1, 2).points() == 125);
  CHECK(line.plane_points() == 9 && line.planes() == (PlaneRange{0, 2}));
  CHECK(line.extent().high == line.position(8, 0, 1));
  CHECK(throws<InputError>([] { Lattice{{}, {max_points_per_axis + 1, 1, 1}}.validate(); }));
  CHECK(throws<Error>([] { Settings{0, 0}.validate(); }));
  const Cell cell = Cell::from_parameters({9, 20, 20}, {90, 90, 90});
  CHECK(cell.edges[0][0] == cell.extent().high[0]);
  CHECK(periodic_images(ion, cell, line, settings).size() == 2);
  const auto [atoms, own_cell, elements] = make_workload("water:6");
  CHECK(is_workload("water:6") && own_cell && atoms.size() == elements.size());
}

void use_solver() {
  const Device device = default_device();
  CHECK(devices()[device.index].name == find_devices(std::to_string(device.index))[0].name);
  CHECK(to_string(DeviceType::gpu) == "gpu" && to_string(Kernel::automatic) == "auto");
  CHECK(static_cast<int>(Kernel::reference) == 4 && to_string(Kernel::tiled) == "tiled");
  Solver solver(device, {Kernel::automatic, Precision::float32, false, 0, 0, {}, "", {}});
  Map map = solver.make_map(line);
  solver.solve_into(ion, map, settings);
  CHECK(is_near(map.at(6, 0, 0), expected) && map.values()[1] == 0);
  CHECK(verify(ion, map, settings, Coverage::all).passed());
  map.values<float>()[6] = 1;
  const Verification wrong = verify(ion, map, settings);
  CHECK(wrong.points_wrong == 1 && wrong.worst_point[0] == 6 && wrong.worst_value == 1);

  Solver host(std::vector<Device>{}, {Kernel::reference, Precision::float64});
  Verifier verifier(ion, line, settings, Coverage::sample);
  host.stream(ion, line, settings, [&](const Slab& slab) { verifier.check(slab); });
  CHECK(verifier.result().passed() && verifier.result().points == line.points());
  const Map exact = host.solve(ion, line, settings);
  CHECK(is_near(std::get<std::span<const double>>(exact.slab().values)[6], expected));
  CHECK(exact.slab({0, 1}).bytes().size() == 9 * value_size(exact.precision()));

  FrameStatistics statistics({device}, line, settings, {{Statistic::mean, Statistic::maximum}, 0});
  statistics.add(ion);
  statistics.add(Atoms{{{0, 0, 0}, 4}});
  CHECK(is_near(statistics.result(Statistic::mean).at(6, 0, 0), 1.5 * expected));
  statistics.stream(Statistic::count, [](const Slab& slab) { CHECK(slab.planes.count > 0); });
  statistics.reset();
  CHECK(statistics.frames() == 0);
}

void use_files() {
  std::ofstream("ions.pqr") << "ATOM 1 NA ION 1 1.0 2.0 3.0 0.5 1.5\n"
                               "ATOM 2 O HOH 2 4.0 2.0 3.0 -0.5 1.5\n";
  const PqrOptions options{{"HOH"}, false, WarningHandler()};
  CHECK(read_pqr("ions.pqr", options) == (Atoms{{{1, 2, 3}, 0.5}}));
  const Frame molecule = read_pqr_model("ions.pqr", 1);
  FrameReader reader({"ions.pqr", "ions.pqr"});
  Frame frame;
  CHECK(reader.skip() && reader.next(frame) && frame.atoms == molecule.atoms && !reader.skip());
  CHECK(reader.expected_frames().has_value() || !reads_trajectories());

  const Units units{Unit::volt, 300, 2};
  units.validate();
  CHECK(units.symbol() == "V" && std::abs(units.factor() - 7.19982) < 1e-4);
  const Map zeros(line);
  write_map("whole.dx", zeros, {units, "potential", "ions", settings, "", {2, {}}, &molecule, ""});
  MapWriter writer("slabs.npy", line, Precision::float32);
  writer.append(zeros.slab());
  writer.finish();
  writer.commit();
  CHECK(std::filesystem::file_size("whole.dx") > 0 && std::filesystem::file_size("slabs.npy") > 72);
  CHECK(throws<InputError>([] { check_map_path("map.unknown"); }));
}

}  // namespace

int main() try {
  use_model();
  use_solver();
  use_files();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
