// One device with the kernel built for it.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "cutcp/solver.hpp"
#include "mesh/device_mesh.hpp"
#include "solver/kernel_shape.hpp"
#include "solver/sources.hpp"

namespace cutcp {

class Engine {
 public:
  /// Calibrates the device, chooses the work-group size and builds the kernel.
  Engine(const Device& device, const SolverOptions& options);

  const Device& device() const { return context_.device(); }
  opencl::Context& context() { return context_; }
  Precision precision() const { return precision_; }
  const KernelShape& shape() const { return shape_; }
  bool uses_vendor_instructions() const { return uses_vendor_instructions_; }
  int refinement_steps() const { return newton_steps_; }
  const SourceFiles& files() const { return files_; }

  /// Whether kernels write straight into the host's map.
  bool zero_copy() const { return device().type == DeviceType::cpu; }
  /// The bytes that all buffers together may take.
  std::uint64_t memory_budget() const { return memory_budget_; }

  /// Builds what these settings' potential needs, and makes it the one that is summed.
  void build_for(const Settings& settings);
  /// What sets the current potential's program apart; empty for the short range.
  const std::string& near_options() const { return near_options_; }
  /// Null until a full-range potential is built for.
  DeviceMesh* mesh() { return mesh_.get(); }

  /// The program that sums, with sum_NAME and clear_regions.
  opencl::ProgramSource sum_program() const { return sum_program(shape_); }
  cl::Kernel sum_kernel() { return sum_kernel(shape_); }
  /// Another program of kernels/, with this engine's arithmetic.
  opencl::ProgramSource program(const std::string& name, const std::string& defines) const;

 private:
  opencl::ProgramSource sum_program(const KernelShape& shape) const;
  cl::Kernel sum_kernel(const KernelShape& shape);
  KernelShape choose_shape(Kernel kernel, const SolverOptions& options);

  opencl::Context context_;
  SourceFiles files_;
  Precision precision_;
  Instructions instructions_ = Instructions::portable;
  std::string build_options_;
  std::uint64_t memory_budget_;
  bool third_order_step_ = false;
  int newton_steps_ = 0;
  bool uses_vendor_instructions_ = false;
  KernelShape shape_;
  std::string near_options_;
  std::set<std::string> fitting_options_;  // those that have been built and checked
  std::unique_ptr<DeviceMesh> mesh_;
};

}  // namespace cutcp
