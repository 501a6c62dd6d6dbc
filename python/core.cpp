// cutcp._core: the library's calls on NumPy arrays. The package around it checks arguments, fills
// in defaults, and lets one thread at a time use each object.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "cutcp/bench.hpp"
#include "cutcp/cutcp.hpp"

namespace cutcp::python {
namespace {

namespace nb = nanobind;

// ---- Arrays ----

template <class Number, class Shape>
using ArrayIn = nb::ndarray<const Number, Shape, nb::c_contig, nb::device::cpu>;
using Vectors = ArrayIn<double, nb::shape<-1, 3>>;
using Numbers = ArrayIn<double, nb::ndim<1>>;
// In Fortran's order, array[ix, iy, iz] has x fastest, as a Map does.
using MapValues = nb::ndarray<nb::ndim<3>, nb::f_contig, nb::device::cpu>;
using ArrayOut = nb::ndarray<nb::numpy>;

std::span<const Vec3> as_vectors(const Vectors& vectors) {
  return {reinterpret_cast<const Vec3*>(vectors.data()), vectors.shape(0)};
}

// Another Python thread may change an array after its check, so the library gets copies.
void copy_atoms(const Vectors& positions, const Numbers& charges, Atoms& atoms) {
  assign_atoms(atoms, as_vectors(positions), {charges.data(), charges.size()});
}

std::vector<Vec3> copy_points(const Vectors& points) {
  const std::span<const Vec3> vectors = as_vectors(points);
  return {vectors.begin(), vectors.end()};
}

std::vector<std::int32_t> copy_groups(const ArrayIn<std::int32_t, nb::ndim<1>>& groups) {
  return {groups.data(), groups.data() + groups.size()};
}

template <class Owner>
nb::capsule keep(std::unique_ptr<Owner> owner) {
  return {owner.release(), [](void* kept) noexcept { delete static_cast<Owner*>(kept); }};
}

template <class Element>
ArrayOut to_array(std::vector<Element> values) {
  const std::array<std::size_t, 2> shape{values.size(), 3};
  void* data = values.data();
  const nb::capsule owner = keep(std::make_unique<std::vector<Element>>(std::move(values)));
  const std::size_t axes = std::is_same_v<Element, Vec3> ? 2 : 1;
  return {data, axes, shape.data(), owner, nullptr, nb::dtype<double>()};
}

ArrayOut to_array(Map map) {
  const auto [nx, ny, nz] = map.lattice().counts;
  const auto type =
      map.precision() == Precision::float32 ? nb::dtype<float>() : nb::dtype<double>();
  void* data = map.bytes(map.lattice().planes()).data();
  return {data,
          {std::size_t(nx), std::size_t(ny), std::size_t(nz)},
          keep(std::make_unique<Map>(std::move(map))),
          {1, nx, std::int64_t{nx} * ny},
          type};
}

// A map that borrows the array's memory.
Map map_on(const MapValues& values, const Lattice& lattice) {
  const bool single = values.dtype() == nb::dtype<float>();
  if ((!single && values.dtype() != nb::dtype<double>()) ||
      !std::equal(lattice.counts.begin(), lattice.counts.end(), values.shape_ptr())) {
    throw InputError("the map's values must be float32 or float64, one for each point");
  }
  return {lattice,
          single ? Precision::float32 : Precision::float64,
          {static_cast<std::byte*>(values.data()), [](std::byte*) {}}};
}

// ---- Calls ----

// Runs work(callbacks) without the GIL. Ctrl-C cancels it, and its warnings become Python's.
template <class Work>
void unlocked(Work work) {
  using Clock = std::chrono::steady_clock;
  const std::thread::id caller = std::this_thread::get_id();
  std::optional<nb::python_error> interrupt;
  std::atomic<bool> stop = false;
  Clock::time_point last_look = Clock::now();
  const auto cancelled = [&] {
    // Taking the GIL from a busy thread takes milliseconds.
    if (!stop && std::this_thread::get_id() == caller &&
        Clock::now() - last_look > std::chrono::milliseconds(50)) {
      const nb::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) interrupt.emplace();
      stop = interrupt.has_value();
      last_look = Clock::now();
    }
    return stop.load();
  };
  std::mutex mutex;
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& message) {
    const std::lock_guard lock(mutex);
    warnings.push_back(message);
  };

  try {
    const nb::gil_scoped_release gil;
    work(Callbacks{.warn = warn, .cancelled = cancelled});
  } catch (const Cancelled&) {
    if (!interrupt) throw;
  }
  if (interrupt) throw std::move(*interrupt);
  for (const std::string& message : warnings) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 2, "%s", message.c_str()) != 0)
      throw nb::python_error();
  }
}

template <class Work>
auto result_of(Work work) {
  std::optional<std::invoke_result_t<Work, Callbacks>> result;
  unlocked([&](const Callbacks& callbacks) { result.emplace(work(callbacks)); });
  return std::move(result).value();
}

// An object of the library, and memory for its atoms that lasts between calls.
template <class Object>
struct WithAtoms {
  Object object;
  Atoms atoms;
};

DeviceChoice tuned_devices(DeviceOptions options, const Settings& settings,
                           const Callbacks& callbacks) {
  options.tuning = bench::stored_tuning(callbacks.warn, settings);
  return choose_devices(options);
}

// ---- The module ----

// A message may quote a file, which need not be UTF-8.
template <class Kind>
void bind_error(nb::module_& module, const char* name, nb::handle base) {
  nb::object type =
      nb::steal(PyErr_NewException(("cutcp." + std::string(name)).c_str(), base.ptr(), nullptr));
  module.attr(name) = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Kind& error) {
          PyErr_Format(static_cast<PyObject*>(raised), "%s", error.what());
        }
      },
      type.release().ptr());
}

void bind_choices(nb::module_& module) {
  nb::enum_<Potential>(module, "Potential")
      .value("short", Potential::short_range)
      .value("coulomb", Potential::coulomb)
      .value("screened", Potential::screened);
  nb::enum_<Precision>(module, "Precision")
      .value("single", Precision::float32)
      .value("double", Precision::float64);
  nb::enum_<Kernel> kernel(module, "Kernel");
  kernel.value("auto", Kernel::automatic).value("reference", Kernel::reference);
  for (const Kernel each : kernels()) kernel.value(std::string(to_string(each)).c_str(), each);
  nb::enum_<Statistic>(module, "Statistic")
      .value("mean", Statistic::mean)
      .value("std", Statistic::standard_deviation)
      .value("min", Statistic::minimum)
      .value("max", Statistic::maximum)
      .value("fraction_above", Statistic::fraction_above)
      .value("count", Statistic::count);
  nb::enum_<Unit>(module, "Unit")
      .value("e/A", Unit::e_per_angstrom)
      .value("kT/e", Unit::kt_per_e)
      .value("V", Unit::volt)
      .value("kcal/mol/e", Unit::kcal_per_mol_per_e)
      .value("au", Unit::atomic)
      .value("kJ/mol/e", Unit::kj_per_mol_per_e)
      .value("mV", Unit::millivolt);
}

void bind_settings(nb::module_& module) {
  module.attr("default_spacing") = default_spacing;
  module.attr("default_padding") = default_padding;
  module.attr("default_ionic_strength") = default_ionic_strength;
  module.attr("default_temperature") = Units{}.temperature;
  module.def("debye_length_of", &debye_length_of);
  nb::class_<Cell>(module, "Cell")
      .def(nb::init<std::array<Vec3, 3>>())
      .def_static("from_parameters", &Cell::from_parameters)
      .def_ro("edges", &Cell::edges);
  nb::class_<Settings>(module, "Settings")
      .def(nb::init())
      .def_rw("cutoff", &Settings::cutoff)
      .def_rw("exclusion", &Settings::exclusion)
      .def_rw("potential", &Settings::potential)
      .def_rw("tolerance", &Settings::tolerance)
      .def_rw("debye_length", &Settings::debye_length)
      .def_rw("cell", &Settings::cell, nb::arg().none())
      .def("validate", &Settings::validate)
      .def("description", &Settings::description);
  nb::class_<Lattice>(module, "Lattice")
      .def(nb::init<Vec3, std::array<int, 3>, double>())
      .def_static("around_cell",
                  [](const Cell& cell, double spacing, double padding) {
                    return Lattice::around(cell.extent(), spacing, padding);
                  })
      .def_static(
          "around",
          [](const Vectors& positions, const Numbers& charges, double spacing, double padding) {
            Atoms atoms;
            copy_atoms(positions, charges, atoms);
            return Lattice::around(atoms, spacing, padding);
          })
      .def_ro("origin", &Lattice::origin)
      .def_ro("counts", &Lattice::counts)
      .def_ro("spacing", &Lattice::spacing);
  nb::class_<Units>(module, "Units")
      .def(nb::init<Unit, double, double>())
      .def("validate", &Units::validate)
      .def("factor", &Units::factor)
      .def("megavolts_per_centimeter", [](const Units& units) {
        return units.field_factor(FieldUnit::megavolt_per_centimeter);
      });
  nb::class_<DeviceOptions>(module, "DeviceOptions")
      .def("__init__", [](DeviceOptions* self, const std::string& selection, Kernel kernel,
                          Precision precision, bool portable, std::uint64_t device_memory) {
        new (self) DeviceOptions{selection,
                                 {.kernel = kernel,
                                  .precision = precision,
                                  .portable = portable,
                                  .device_memory = device_memory}};
      });
}

void bind_maps(nb::module_& module) {
  using Self = WithAtoms<Solver>;
  nb::class_<Self>(module, "Solver")
      .def("__init__",
           [](Self* self, const DeviceOptions& options, const Settings& settings) {
             new (self) Self{result_of([&](const Callbacks& callbacks) {
               const DeviceChoice choice = tuned_devices(options, settings, callbacks);
               return Solver(choice.devices, choice.solver);
             })};
           })
      .def("make_map",
           [](Self& self, const Lattice& lattice) {
             return to_array(
                 result_of([&](const Callbacks&) { return self.object.make_map(lattice); }));
           })
      .def(
          "solve_into",
          [](Self& self, const MapValues& values, const Lattice& lattice, const Vectors& positions,
             const Numbers& charges, const Settings& settings) {
            Map map = map_on(values, lattice);
            unlocked([&](const Callbacks& callbacks) {
              copy_atoms(positions, charges, self.atoms);
              self.object.solve_into(self.atoms, map, settings, callbacks);
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
}

void bind_statistics(nb::module_& module) {
  using Self = WithAtoms<FrameStatistics>;
  nb::class_<Self>(module, "FrameStatistics")
      .def("__init__",
           [](Self* self, const DeviceOptions& options, const Lattice& lattice,
              const Settings& settings, const std::set<Statistic>& wanted, double threshold) {
             new (self) Self{result_of([&](const Callbacks& callbacks) {
               const DeviceChoice choice = tuned_devices(options, settings, callbacks);
               return FrameStatistics(choice.devices, lattice, settings, {wanted, threshold},
                                      choice.solver);
             })};
           })
      .def(
          "add",
          [](Self& self, const Vectors& positions, const Numbers& charges,
             const std::optional<Cell>& cell) {
            unlocked([&](const Callbacks&) {
              copy_atoms(positions, charges, self.atoms);
              cell ? self.object.add(self.atoms, *cell) : self.object.add(self.atoms);
            });
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("frames", [](const Self& self) { return self.object.frames(); })
      .def("reset", [](Self& self) { unlocked([&](const Callbacks&) { self.object.reset(); }); })
      .def("result", [](Self& self, Statistic statistic) {
        return to_array(result_of([&](const Callbacks&) { return self.object.result(statistic); }));
      });
}

void bind_points(nb::module_& module) {
  using Self = WithAtoms<PointSolver>;
  using Indices = ArrayIn<std::int32_t, nb::ndim<1>>;
  nb::class_<Self>(module, "PointSolver")
      .def("__init__",
           [](Self* self, const DeviceOptions& options) {
             new (self) Self{result_of([&](const Callbacks&) {
               const DeviceChoice choice = choose_devices(options);
               return PointSolver(choice.devices, choice.solver);
             })};
           })
      .def("solve",
           [](Self& self, const Vectors& points, const Vectors& positions, const Numbers& charges,
              const Settings& settings, const Indices& atom_groups, const Indices& point_groups) {
             PointValues values = result_of([&](const Callbacks& callbacks) {
               copy_atoms(positions, charges, self.atoms);
               return self.object.solve(self.atoms, copy_points(points), settings,
                                        {copy_groups(atom_groups), copy_groups(point_groups)},
                                        callbacks);
             });
             return nb::make_tuple(to_array(std::move(values.potential)),
                                   to_array(std::move(values.field)));
           });
}

void bind_files(nb::module_& module) {
  module.def("read_pqr", [](const std::filesystem::path& path, int model,
                            const std::vector<std::string>& skip_residues) {
    const Frame frame = result_of([&](const Callbacks& callbacks) {
      return load_input(
          {path.string(), model, {.skip_residues = skip_residues, .warn = callbacks.warn}});
    });
    std::vector<Vec3> positions;
    std::vector<double> charges;
    for (const Atom& atom : frame.atoms) {
      positions.push_back(atom.position);
      charges.push_back(atom.charge);
    }
    return nb::make_tuple(to_array(std::move(positions)), to_array(std::move(charges)), frame.cell);
  });
  module.def(
      "write_map",
      [](const std::filesystem::path& path, const MapValues& values, const Lattice& lattice,
         const std::optional<Units>& units, const std::string& quantity,
         const std::string& remark) {
        const Map map = map_on(values, lattice);
        unlocked([&](const Callbacks&) {
          write_map(path, map, {.units = units, .quantity = quantity, .remark = remark});
        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

void bind_devices(nb::module_& module) {
  module.def("devices", [] {
    nb::list found;
    for (const Device& device : result_of([](const Callbacks& callbacks) {
           for (const std::string& message : broken_platforms()) callbacks.warn(message);
           return devices();
         })) {
      found.append(nb::make_tuple(device.index, full_name(device), to_string(device.type),
                                  device.platform, device.driver, device.compute_units,
                                  device.memory_bytes, device.has_float64));
    }
    return found;
  });
  module.def(
      "bench",
      [](const std::filesystem::path& input, const DeviceOptions& options, const Settings& settings,
         double spacing, bool periodic, std::optional<int> repeats, std::optional<double> sustain,
         const std::filesystem::path& program) {
        return result_of([&](const Callbacks& callbacks) {
          bench::BenchmarkJob job{.inputs = {{input.string()}},
                                  .lattice = {spacing},
                                  .settings = settings,
                                  .periodic = periodic,
                                  .devices = options,
                                  .schedule = {.repeats = repeats, .sustain = sustain},
                                  .server_command = {program.string(), "serve-benchmark"}};
          job.devices.tuning = bench::stored_tuning(callbacks.warn, settings);
          if (options.solver.kernel != Kernel::automatic) job.kernels = {options.solver.kernel};
          return bench::to_json(bench::run_benchmark(job, callbacks));
        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
      nb::arg());
}

}  // namespace
}  // namespace cutcp::python

NB_MODULE(_core, module) {
  using namespace cutcp::python;
  // A daemon thread may still hold a solver when Python ends.
  nanobind::set_leak_warnings(false);
  module.attr("version") = cutcp::version();
  bind_error<cutcp::InputError>(module, "InputError", PyExc_ValueError);
  bind_error<cutcp::SystemError>(module, "DeviceError", PyExc_RuntimeError);
  bind_choices(module);
  bind_settings(module);
  bind_maps(module);
  bind_statistics(module);
  bind_points(module);
  bind_files(module);
  bind_devices(module);
}
