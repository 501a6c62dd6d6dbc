#include "bench/measure/repeater.hpp"

#include <algorithm>
#include <cmath>

namespace cutcp::bench {
namespace {

struct Finding {
  cl_uint was_checked, wrong_points, point, unused;
  union {
    double float64;
    float float32;
  } value;
};

// Neither the user's sources nor their options reach the check.
DeviceKernel build_check(ComputeDevice& device) {
  return device.kernel(
      {"check", program_text(embedded_sources(), "check"),
       arithmetic_options(device.device(), device.precision(), Instructions::portable, 0)},
      "check_slab", {256});
}

}  // namespace

Repeater::Repeater(Pipeline& pipeline, Checker& checker)
    : pipeline_(pipeline),
      checker_(checker),
      worker_(pipeline.workers().front()),
      check_(build_check(worker_.compute())) {}

opencl::CommandLog Repeater::repeat(const ScaledAtoms& atoms, int solves) {
  const Workload& workload = checker_.workload();
  const PlaneRange all = workload.lattice.planes();
  const SolveInput input =
      pipeline_.prepare(atoms.atoms(), workload.lattice, workload.settings, {pipeline_.room()});
  const std::vector<PlaneRange> slabs =
      input.plan({&all, 1}, slab_thickness(workload.lattice, input.precision, 1, most_slab_bytes),
                 Pipeline::workers_per_device);
  const BufferSizes sizes = input.sizes(slabs);
  worker_.reserve(sizes, input.limits(Pipeline::workers_per_device));
  // The standard's slab comes on top of the solver's memory, from what that leaves to the driver.
  if (sizes.potential > standard_bytes_) {
    standard_ = worker_.compute().context().buffer(sizes.potential, CL_MEM_READ_ONLY);
    standard_bytes_ = sizes.potential;
  }

  Differences differences(solves);
  opencl::CommandLog commands;
  for (const PlaneRange& slab : slabs) {
    repeat_slab(input, slab, atoms.scale(), differences);
    commands.append(worker_.log());
  }
  if (input.mesh != nullptr) commands.append(worker_.device().mesh.queue().log());
  for (const std::optional<Difference>& difference : differences) checker_.count(difference);
  return commands;
}

// A slab stays on the device for all the solves. Their meshes are computed along with the first.
void Repeater::repeat_slab(const SolveInput& input, PlaneRange slab, double scale,
                           Differences& differences) {
  const cl::CommandQueue& queue = worker_.queue().handle();
  const Lattice& lattice = input.lattice;
  const std::span<const std::byte> standard = checker_.standard().slab(slab).bytes();
  CHECK_ERROR("clEnqueueWriteBuffer",
              queue.enqueueWriteBuffer(standard_, CL_TRUE, 0, standard.size(), standard.data()));
  std::vector<Finding> findings(differences.size());
  const std::size_t bytes = std::span(findings).size_bytes();
  const cl::Buffer on_device = worker_.compute().context().buffer(
      bytes, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, findings.data());

  const auto points = static_cast<cl_uint>(lattice.plane_points() * slab.count);
  const cl::Buffer& potential = worker_.start(input, slab, true);
  for (cl_uint solve = 0; solve < differences.size(); ++solve) {
    if (solve > 0 && input.mesh != nullptr && slab.first == 0)
      worker_.device().mesh.spread_and_convolve();
    if (solve > 0) worker_.start_again(input, slab);
    opencl::set_arguments(check_.kernel, 0, points, potential, standard_, static_cast<float>(scale),
                          on_device, solve);
    worker_.queue().launch(check_, {points}, 0);
  }
  CHECK_ERROR("clEnqueueReadBuffer",
              queue.enqueueReadBuffer(on_device, CL_TRUE, 0, bytes, findings.data()));
  worker_.queue().finish();

  for (std::size_t solve = 0; solve < differences.size(); ++solve) {
    const Finding& finding = findings[solve];
    if (differences[solve] || (finding.was_checked == 1 && finding.wrong_points == 0)) continue;
    const double value =
        input.precision == Precision::float32 ? finding.value.float32 : finding.value.float64;
    // A device that errs may give any number.
    differences[solve] = {lattice.plane_points() * slab.first + std::min(finding.point, points - 1),
                          finding.was_checked == 1 ? value / scale : NAN};
  }
}

}  // namespace cutcp::bench
