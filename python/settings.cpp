// The library's choices, defaults and small structs.
#include "binding.hpp"

namespace cutcp::python {
namespace {

void bind_choices(nb::module_& module) {
  nb::enum_<Potential>(module, "Potential")
      .value("short", Potential::short_range)
      .value("coulomb", Potential::coulomb)
      .value("screened", Potential::screened)
      .value("pb", Potential::poisson_boltzmann);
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

}  // namespace

void bind_settings(nb::module_& module) {
  bind_choices(module);
  module.attr("default_spacing") = default_spacing;
  module.attr("default_ionic_strength") = default_ionic_strength;
  module.attr("default_temperature") = Units{}.temperature;
  module.attr("least_smear") = least_smear;
  module.attr("most_smear") = most_smear;
  module.def("debye_length_of", &debye_length_of);
  nb::class_<Cell>(module, "Cell")
      .def(nb::init<std::array<Vec3, 3>>())
      .def_static("from_parameters", &Cell::from_parameters)
      .def_ro("edges", &Cell::edges);
  nb::class_<Solvation>(module, "Solvation")
      .def_rw("solute_dielectric", &Solvation::solute_dielectric)
      .def_rw("probe_radius", &Solvation::probe_radius)
      .def_rw("ion_radius", &Solvation::ion_radius)
      .def_rw("smooth", &Solvation::smooth)
      .def_rw("linear", &Solvation::linear)
      .def_rw("temperature", &Solvation::temperature);
  nb::class_<Settings>(module, "Settings")
      .def(nb::init())
      .def_rw("cutoff", &Settings::cutoff)
      .def_rw("exclusion", &Settings::exclusion)
      .def_rw("potential", &Settings::potential)
      .def_rw("tolerance", &Settings::tolerance)
      .def_rw("debye_length", &Settings::debye_length)
      .def_rw("smear", &Settings::smear)
      .def_rw("dielectric", &Settings::dielectric)
      .def_rw("solvation", &Settings::solvation)
      .def("exclusion_radius", &Settings::exclusion_radius)
      .def_rw("cell", &Settings::cell, nb::arg().none())
      .def("validate", &Settings::validate)
      .def("description", &Settings::description);
  nb::class_<Lattice>(module, "Lattice")
      .def(nb::init<Vec3, std::array<int, 3>, double>())
      .def_ro("origin", &Lattice::origin)
      .def_ro("counts", &Lattice::counts)
      .def_ro("spacing", &Lattice::spacing);
  nb::class_<Units>(module, "Units")
      .def(nb::init<std::optional<Unit>, double>(), nb::arg().none(), nb::arg())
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

}  // namespace cutcp::python
