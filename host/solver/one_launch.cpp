// This file calls OpenCL's C functions: the C++ ones retain and query objects in ways that
// simulators lack.
#include "solver/one_launch.hpp"

#include <algorithm>
#include <numeric>

#include "binning/bins.hpp"
#include "compute/device_array.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// Enough for the 10 bits that the standard promises of half_rsqrt. Measuring takes a launch.
constexpr int assumed_newton_steps = 1;

// Calls one of OpenCL's clCreate functions, and owns its result.
template <class Create, class Release, class... Arguments>
auto created(const char* name, Create create, Release release, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* const object = create(arguments..., &status);
  CHECK_ERROR(name, status);
  return std::unique_ptr<std::remove_pointer_t<decltype(object)>, Release>(object, release);
}

KernelShape shape_for(const Device& device, const SolverOptions& options) {
  for (const KernelShape& shape : possible_shapes(Kernel::classic, device, options.precision, {})) {
    if (options.work_group == 0 || options.work_group == shape.work_group().size) return shape;
  }
  throw InputError(
      "kernel classic does not fit the device; its `work_group` is a power of 2 up to 128");
}

}  // namespace

SolveTimes solve_in_one_launch(const Device& device, const SolverOptions& options,
                               std::span<const Atom> atoms, const Settings& settings, Map& map) {
  if (settings.is_full_range()) throw InputError("`simulator` computes only `potential` short");
  const PlaneRange planes = map.lattice().planes();
  if (map.lattice().points() > 1 << 27) throw InputError("the lattice is too large for one launch");

  // Compile the kernel.
  const KernelShape shape = shape_for(device, options);
  const std::string source = program_text(embedded_sources(), "classic");
  const std::string flags =
      arithmetic_options({}, map.precision(), Instructions::portable, assumed_newton_steps) +
      shape.defines();
  cl_device_id id = opencl::id_of(device);
  const char* text = source.c_str();
  const auto context = created("clCreateContext", clCreateContext, clReleaseContext, nullptr, 1U,
                               &id, nullptr, nullptr);
  const auto queue = created("clCreateCommandQueue", clCreateCommandQueue, clReleaseCommandQueue,
                             context.get(), id, 0U);
  const auto program = created("clCreateProgramWithSource", clCreateProgramWithSource,
                               clReleaseProgram, context.get(), 1U, &text, nullptr);
  CHECK_ERROR("clBuildProgram",
              clBuildProgram(program.get(), 1, &id, flags.c_str(), nullptr, nullptr));
  const auto kernel =
      created("clCreateKernel", clCreateKernel, clReleaseKernel, program.get(), "sum_classic");

  // Cut space into cells, list those that can reach a region, and sort the atoms into their bins.
  const double started = time_now();
  const CellGrid grid(map.lattice(), settings.cutoff_radius());
  std::vector<std::byte> bin_memory;
  Bins bins(map.precision(), [&](std::size_t bytes) {
    bin_memory.resize(bytes);
    return std::span(bin_memory);
  });
  bins.sort(atoms, grid, {settings.cell, 1 / settings.dielectric_constant()});
  const BinSlice slice = bins.slice(grid, planes);
  std::vector<cl_uint> regions(std::size_t{1} * grid.regions()[0] * grid.regions()[1] *
                               grid.regions()[2]);
  std::iota(regions.begin(), regions.end(), 0);
  const double binned = time_now();

  // Upload those, and a map of NaN, in which a point that the kernel misses will show.
  const auto upload = [&](std::span<const std::byte> bytes) {
    auto buffer =
        created("clCreateBuffer", clCreateBuffer, clReleaseMemObject, context.get(),
                cl_mem_flags{CL_MEM_READ_WRITE}, std::max<std::size_t>(bytes.size(), 1), nullptr);
    if (bytes.empty()) return buffer;
    CHECK_ERROR("clEnqueueWriteBuffer",
                clEnqueueWriteBuffer(queue.get(), buffer.get(), CL_TRUE, 0, bytes.size(),
                                     bytes.data(), 0, nullptr, nullptr));
    return buffer;
  };
  const std::span<std::byte> values = map.bytes(planes);
  std::ranges::fill(values, std::byte{0xff});
  const std::array buffers{upload(std::as_bytes(std::span(grid.neighbors()))),
                           upload(std::as_bytes(slice.first_bin)), upload(slice.bins),
                           upload(std::as_bytes(std::span(regions))), upload(values)};
  const double uploaded = time_now();

  // Set the SUM_PARAMETERS of regions.cl, and launch a work-item for each point.
  cl_uint argument = 0;
  const auto pass = [&](std::size_t size, const void* value) {
    CHECK_ERROR("clSetKernelArg", clSetKernelArg(kernel.get(), argument++, size, value));
  };
  const Geometry geometry = bins.geometry(grid, planes);
  const RealTable physics =
      make_table(reals_of(grid.physics(settings.exclusion_radius(), 0)), map.precision());
  pass(sizeof geometry, &geometry);
  pass(physics->size(), physics->data());
  for (const auto& buffer : buffers) {
    cl_mem memory = buffer.get();
    pass(sizeof(cl_mem), static_cast<const void*>(&memory));
  }
  for (const cl_uint region : {0U, static_cast<cl_uint>(regions.size())})
    pass(sizeof region, &region);
  const std::size_t items = regions.size() * REGION_POINTS;
  const std::size_t group = shape.work_group().size;
  CHECK_ERROR("clEnqueueNDRangeKernel",
              clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &items, &group, 0,
                                     nullptr, nullptr));
  CHECK_ERROR("clFinish", clFinish(queue.get()));
  const double summed = time_now();

  CHECK_ERROR("clEnqueueReadBuffer",
              clEnqueueReadBuffer(queue.get(), buffers.back().get(), CL_TRUE, 0, values.size(),
                                  values.data(), 0, nullptr, nullptr));
  return {binned - started, uploaded - binned, summed - uploaded, time_now() - summed};
}

}  // namespace cutcp
