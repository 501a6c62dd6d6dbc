#include "compute/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"
#include "support/text.hpp"

namespace cutcp {

SourceFiles load_sources(const std::filesystem::path& folder) {
  SourceFiles files = embedded_sources();
  if (folder.empty()) return files;
  bool replaced_any = false;
  for (auto& [name, text] : files) {
    std::error_code error;
    if (!std::filesystem::exists(folder / name, error) && !error) continue;
    const std::ifstream file(folder / name);
    std::ostringstream content;
    if (!(content << file.rdbuf())) {
      throw InputError(fmt::format("'{}' is unreadable or empty", (folder / name).string()));
    }
    text = content.str();
    replaced_any = true;
  }
  if (!replaced_any) {
    throw InputError(fmt::format(
        "'{}' holds no kernel file, such as tiled.cl; `dump` in a benchmark writes them",
        folder.string()));
  }
  return files;
}

std::string program_text(const SourceFiles& files, const std::string& name) {
  std::vector<std::string> parts{name + ".cl"};
  if (name == "mesh") parts = {"window.cl", "spread.cl", "convolve.cl", "interpolate.cl"};
  if (name == "pb") parts = {"pb_nodes.cl", "pb_surface.cl", "pb_multigrid.cl", "pb_newton.cl"};
  if (name == "sort") parts = {"teams.cl", "sorting.h", "radix_sort.cl", "sort_keys.cl"};
  for (const Kernel kernel : kernels()) {
    if (to_string(kernel) == name) parts = entry_of(kernel).sources;
  }
  parts.insert(parts.begin(), {"arithmetic.cl", "layout.h", "common.cl"});

  // #line makes the compiler's messages name the real file.
  std::string text;
  for (const std::string& part : parts) {
    text += fmt::format("#line 1 \"{}\"\n{}\n", part, files.at(part));
  }
  return text;
}

std::string source_hash(const SourceFiles& files, Kernel kernel) {
  return fingerprint(program_text(files, std::string(to_string(kernel))));
}

std::string arithmetic_options(const Device& device, Precision precision, Instructions instructions,
                               int newton_steps) {
  const bool vendor = instructions == Instructions::vendor;
  const bool ptx = vendor && opencl::compiles_ptx(device);
  // No fast-math option is set: the compensated sums need their order of operations kept.
  // Denormals never arise, and allowing for them would slow every square root.
  return fmt::format(
      "{0}-DDOUBLE_PRECISION={1:d} -DALLOW_PTX={2:d} -DALLOW_GPU={3:d} -DALLOW_X86={4:d}"
      " -DALLOW_NEON={4:d} -DNEWTON_STEPS={5}{6}",
      precision == Precision::float32 ? "-cl-denorms-are-zero " : "",
      precision == Precision::float64, ptx, vendor && !ptx && device.type == DeviceType::gpu,
      vendor && device.type == DeviceType::cpu, newton_steps,
      opencl::cuts_long_loops(device) ? " -DCUTS_LOOPS" : "");
}

std::string sum_options(const Device& device, const KernelShape& shape, Instructions instructions) {
  const bool has_teams = std::ranges::count(entry_of(shape.kernel).sources, "teams.cl") > 0;
  std::string options = shape.defines();
  if (has_teams && instructions == Instructions::vendor)
    options += opencl::sub_group_options(device);
  if (entry_of(shape.kernel).wide && opencl::shares_vector_pipes(device))
    options += " -DSHARED_PIPES";
  return options;
}

}  // namespace cutcp
