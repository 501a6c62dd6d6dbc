#include "opencl/quirks.hpp"

#include <algorithm>

#include "opencl/context.hpp"

#include "support/text.hpp"

namespace cutcp::opencl {
namespace {

// These two are the makers' own drivers. Mesa's for the same GPUs count and compile differently.
bool is_intel_gpu(const Device& device) {
  return device.type == DeviceType::gpu && device.platform.starts_with("Intel");
}

bool is_amd_gpu(const Device& device) {
  return device.type == DeviceType::gpu && device.platform.starts_with("AMD");
}

}  // namespace

bool has_extension(const Device& device, std::string_view name) {
  return (' ' + device.extensions + ' ').find(' ' + std::string(name) + ' ') != std::string::npos;
}

int roots_per_unit(const Device& device) {
  // Intel counts execution units. Those of Ponte Vecchio and Xe2 are twice as wide, and only they
  // have this extension.
  if (is_intel_gpu(device)) return has_extension(device, "cl_intel_subgroup_2d_block_io") ? 4 : 2;
  // From RDNA on, whose names are gfx1010 and up, AMD counts pairs of units.
  if (is_amd_gpu(device) && device.name.starts_with("gfx1")) return 32;
  return 16;
}

std::string sub_group_options(const Device& device) {
  // Left to itself, Intel's compiler may take 8 lanes, or 32. 16 fit only into the larger set of
  // registers, which came with Arc's matrix units. Local memory leaves no room for the threads that
  // this costs.
  if (is_intel_gpu(device) &&
      has_extension(device, "cl_intel_subgroup_matrix_multiply_accumulate")) {
    return " -cl-intel-256-GRF-per-thread -DUSE_SUB_GROUPS=1 -DSUB_GROUP_SIZE=16";
  }
  // AMD's takes 32 or 64, and declares the functions only from OpenCL C 2.0 on.
  if (is_amd_gpu(device) && has_extension(device, "cl_khr_subgroups") && device.version >= "2.0") {
    return " -cl-std=CL2.0 -DUSE_SUB_GROUPS=1";
  }
  return "";
}

std::optional<cl_mem_flags> pinning_flags(const Device& device) {
  // OpenCLOn12 maps write-combined memory, which is slow to read.
  if (device.type == DeviceType::cpu || device.platform == "OpenCLOn12") return std::nullopt;
  if (!is_intel_gpu(device) || device.shares_host_memory) return CL_MEM_ALLOC_HOST_PTR;
  // On a discrete GPU, Intel's driver ignores that flag and takes video memory.
  constexpr cl_mem_flags force_host_memory = 1 << 20;
  if (has_extension(device, "cl_intel_mem_force_host_memory")) return force_host_memory;
  return std::nullopt;
}

bool pinned_memory_breaks_forks(const Device& device) {
  return is_amd_gpu(device);
}

bool is_layered(const Device& device) {
  return device.platform == "OpenCLOn12" || device.platform == "clvk" ||
         device.name.starts_with("zink");
}

bool is_pocl(std::string_view platform) {
  return platform == "Portable Computing Language";
}

bool lacks_pci_domain(std::string_view platform, std::string_view pci_address) {
  return platform.starts_with("AMD") && pci_address.starts_with("0000:");
}

bool compiles_ptx(const Device& device) {
  return device.platform == "NVIDIA CUDA";
}

bool fails_on_overlapping_launches(const cl::Device& handle) {
  return std::ranges::any_of(devices(), [&](const Device& device) {
    return is_pocl(device.platform) && device.type == DeviceType::cpu &&
           handle_of(device)() == handle();
  });
}

bool shares_vector_pipes(const Device& device) {
  return device.type == DeviceType::cpu &&
         lower_case(device.name).find("intel") != std::string::npos;
}

bool cuts_long_loops(const Device& device) {
  return device.name.starts_with("llvmpipe");
}

}  // namespace cutcp::opencl
