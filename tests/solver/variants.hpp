// The kernels, precisions and devices that the kernel tests run on, and how they run one.
#pragma once

#include <fmt/core.h>

#include <ostream>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"
#include "solver/fixtures.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::test {

struct Variant {
  std::vector<Device> devices;  // one, or none for the reference
  SolverOptions options;

  std::string name() const {
    return fmt::format("{}_{}{}_{}", to_string(options.kernel),
                       options.precision == Precision::float32 ? "single" : "double",
                       options.portable ? "_portable" : "",
                       devices.empty() ? "host" : fmt::format("device{}", devices[0].index));
  }
};

inline std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  return out << variant.name() << (variant.devices.empty() ? "" : ": " + variant.devices[0].name);
}

// Tests are listed before any runs, when an exception would end the program.
inline std::vector<Device> devices_if_any() {
  try {
    return devices();
  } catch (const SystemError&) {
    return {};
  }
}

inline std::vector<Variant> all_variants() {
  std::vector<Variant> variants;
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    variants.push_back({{}, {Kernel::reference, precision}});
    for (const Device& device : devices_if_any()) {
      if (precision == Precision::float64 && !device.has_float64) continue;
      for (const Kernel kernel : kernels()) {
        variants.push_back({{device}, {kernel, precision}});
        if (!entry_of(kernel).vendor_instructions) continue;
        variants.push_back({{device}, {kernel, precision, true}});
      }
    }
  }
  return variants;
}

// The table may count a little that some drivers do without, but may leave nothing out.
inline void expect_the_tables_local_memory(MapDevice& device) {
  const auto& [kernel, parameters] = device.regions.shape();
  const std::size_t stated =
      entry_of(kernel).local_bytes(parameters, value_size(device.compute.precision()));
  cl_ulong built = 0;
  CHECK_ERROR("clGetKernelWorkGroupInfo",
              device.regions.sum_kernel().kernel.getWorkGroupInfo(
                  opencl::handle_of(device.compute.device()), CL_KERNEL_LOCAL_MEM_SIZE, &built));
  // PoCL 5 does not count it, and llvmpipe counts it twice.
  if (built == 0 || device.compute.device().name.starts_with("llvmpipe")) return;
  EXPECT_LE(built, stated + reserved_local_bytes);
  EXPECT_GE(built, stated - stated / 25);
}

// GTEST_SKIP alone leaves only the function that it stands in.
[[noreturn]] inline void skip_the_test(const char* reason) {
  [&] { GTEST_SKIP() << reason; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, reason});
}

inline Map solve_poisoned(Pipeline& pipeline, const Atoms& atoms, const Lattice& lattice,
                          const Settings& settings, Methods methods = Methods::all) {
  pipeline.set_instruments({.poison = true, .methods = methods});
  Map map = pipeline.make_map(lattice);
  poison(map, lattice.planes());
  try {
    pipeline.solve_into(atoms, map, settings);
  } catch (const SystemError& error) {
    // Such a device may refuse a heavy case, but may never get it wrong.
    if (!opencl::cuts_long_loops(pipeline.devices().at(0).compute.device()) ||
        std::string_view(error.what()).find("cuts long loops") == std::string_view::npos) {
      throw;
    }
    skip_the_test(error.what());
  }
  return map;
}

}  // namespace cutcp::test
