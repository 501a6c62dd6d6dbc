// Writes the programs that cutcp would hand to the compiler of an AMD or Intel GPU, with their
// options, as FOLDER/TARGET/NAME-PRECISION.cl and .options. It needs no such GPU.
#include <fmt/core.h>

#include <iostream>

#include "common/gpus.hpp"
#include "compute/sources.hpp"
#include "cutcp/error.hpp"
#include "mesh/device_mesh.hpp"
#include "pb/pb_kernels.hpp"
#include "sorting/radix_sort.hpp"
#include "support/output_file.hpp"

namespace cutcp::test {
namespace {

void write_file(const std::filesystem::path& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void write_programs(const std::filesystem::path& folder, const Device& gpu, Precision precision) {
  const bool single = precision == Precision::float32;
  const auto write = [&](const std::string& name, Instructions instructions,
                         const std::string& options) {
    // The solver measures this on the device. These GPUs' float32 roots are good to the last bits.
    const int newton_steps = single || instructions == Instructions::portable ? 0 : 1;
    const std::string stem = fmt::format("{}-{}", name, single ? "float32" : "float64");
    write_file(folder / (stem + ".cl"), program_text(embedded_sources(), name));
    write_file(folder / (stem + ".options"),
               arithmetic_options(gpu, precision, instructions, newton_steps) + options + '\n');
  };
  std::filesystem::create_directories(folder);
  for (const Kernel kernel : kernels()) {
    const KernelEntry& entry = entry_of(kernel);
    if (entry.wide) continue;
    const auto instructions =
        entry.vendor_instructions ? Instructions::vendor : Instructions::portable;
    const KernelShape shape = possible_shapes(kernel, gpu, precision, {}).at(0);
    write(entry.name, instructions, sum_options(gpu, shape, instructions));
  }
  write("mesh", Instructions::vendor,
        DeviceMesh::defines(gpu, true, Instructions::vendor, Window::kaiser));
  write("direct", Instructions::vendor,
        " -DWIDTH=1 -DROOT_STEPS=1 -DTERM=screened_term -DIN_CELLS=1 -DGROUPS=1" +
            near_defines({2, 8}));
  if (gpu.has_float64) write("sort", Instructions::vendor, sort_defines());
  write("pb", Instructions::vendor, PbKernels::defines(false));
  write("peaks", Instructions::vendor, " -DWIDE=0 -DCHAINS=8 -DUNROLL=16");
  write("statistics", Instructions::vendor,
        " -DWITH_MEAN=1 -DWITH_SQUARES=1 -DWITH_MINIMUM=1 -DWITH_MAXIMUM=1 -DWITH_ABOVE=1");
}

void write_all(const std::filesystem::path& folder) {
  Device ponte_vecchio = intel_gpu();
  ponte_vecchio.has_float64 = true;
  ponte_vecchio.local_memory_bytes = 131072;
  for (const auto& [name, gpu] :
       {std::pair("amd", amd_gpu()), {"dg2", intel_gpu()}, {"pvc", ponte_vecchio}}) {
    write_programs(folder / name, gpu, Precision::float32);
    if (gpu.has_float64) write_programs(folder / name, gpu, Precision::float64);
  }
}

}  // namespace
}  // namespace cutcp::test

int main(int argc, char** argv) try {
  if (argc != 2) throw cutcp::InputError("usage: write_gpu_programs FOLDER");
  cutcp::test::write_all(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
