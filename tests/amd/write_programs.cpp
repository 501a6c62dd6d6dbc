// Writes the programs that the solver would hand to an AMD GPU's compiler, with their options, as
// FOLDER/NAME-PRECISION.cl and .options. It needs no such GPU.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

#include "cutcp/error.hpp"
#include "solver/kernel_shape.hpp"
#include "solver/sources.hpp"

namespace cutcp {
namespace {

// The limits that AMD's runtime reports for both CDNA and RDNA.
Device amd_gpu() {
  return {.platform = "AMD Accelerated Parallel Processing",
          .type = DeviceType::gpu,
          .has_float64 = true,
          .max_work_group = 256,
          .local_memory_bytes = 65536};
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) {
    throw InputError("cannot write " + path.string());
  }
}

void write_program(const std::filesystem::path& folder, const std::string& name,
                   Precision precision, const std::string& defines) {
  // The solver measures this on the device. One step is the harder case for registers.
  constexpr int newton_steps = 1;
  const std::string stem = name + (precision == Precision::float32 ? "-float32" : "-float64");
  write_file(folder / (stem + ".cl"), program_text(embedded_sources(), name));
  write_file(folder / (stem + ".options"),
             arithmetic_options(amd_gpu(), precision, Instructions::vendor, newton_steps) +
                 defines + '\n');
}

void write_programs(const std::filesystem::path& folder) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const Kernel kernel : {Kernel::classic, Kernel::tiled}) {
      const KernelShape shape = possible_shapes(kernel, amd_gpu(), precision, {}).at(0);
      write_program(folder, std::string(to_string(kernel)), precision, shape.defines());
    }
    write_program(folder, "statistics", precision,
                  " -DWITH_MEAN=1 -DWITH_SQUARES=1 -DWITH_MINIMUM=1 -DWITH_MAXIMUM=1"
                  " -DWITH_ABOVE=1");
  }
}

}  // namespace
}  // namespace cutcp

int main(int argc, char** argv) try {
  if (argc != 2) throw cutcp::InputError("usage: write_amd_programs FOLDER");
  cutcp::write_programs(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
