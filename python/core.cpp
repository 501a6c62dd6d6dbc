// The module, its errors, and the calls that need no solver.
#include "arrays.hpp"

namespace cutcp::python {
namespace {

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

void bind_files(nb::module_& module) {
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
  bind_calls(module);
  bind_settings(module);
  bind_atoms(module);
  bind_solvers(module);
  bind_readers(module);
  bind_files(module);
  bind_devices(module);
}
