// GPUs as their makers' drivers describe them, for tests that have none at hand.
#pragma once

#include "cutcp/device.hpp"

namespace cutcp::test {

inline Device amd_gpu() {
  return {.name = "gfx1100",
          .platform = "AMD Accelerated Parallel Processing",
          .type = DeviceType::gpu,
          .has_float64 = true,
          .compute_units = 48,
          .clock_mhz = 2371,
          .max_work_group = 256,
          .local_memory_bytes = 65536,
          .board_name = "Radeon RX 7900 XTX",
          .version = "2.0",
          .extensions = "cl_khr_fp64 cl_amd_device_attribute_query cl_khr_subgroups"};
}

inline Device intel_gpu() {
  return {
      .name = "Intel(R) Arc(TM) A380 Graphics",
      .platform = "Intel(R) OpenCL Graphics",
      .type = DeviceType::gpu,
      .compute_units = 128,
      .clock_mhz = 2450,
      .max_work_group = 1024,
      .local_memory_bytes = 65536,
      .version = "3.0",
      .extensions = "cl_intel_subgroup_matrix_multiply_accumulate cl_intel_mem_force_host_memory"};
}

inline Device nvidia_gpu() {
  return {.name = "NVIDIA H100 80GB HBM3",
          .platform = "NVIDIA CUDA",
          .type = DeviceType::gpu,
          .has_float64 = true,
          .compute_units = 132,
          .clock_mhz = 1980,
          .max_work_group = 1024,
          .local_memory_bytes = 49152,
          .version = "3.0",
          .extensions = "cl_khr_fp64"};
}

}  // namespace cutcp::test
