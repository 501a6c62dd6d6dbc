// Runs the kernels of points.cl on devices, which share the targets.
#pragma once

#include <deque>
#include <string>

#include "compute/compute_device.hpp"
#include "cutcp/callbacks.hpp"
#include "points/words.hpp"

namespace cutcp {

/// The most sources that are added up without compensation.
inline constexpr std::size_t block_sources = 128;

constexpr std::size_t rounded_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// One kernel's work.
struct Pass {
  const char* kernel;
  const Words& targets;
  std::size_t target_count;
  std::size_t blocks;
  std::vector<const Words*> sources;  ///< the kernel's last arguments
  std::size_t targets_per_item = 1;   ///< divides target_count
};

/// For one target.
struct PassSum {
  Vec3 field{};
  double potential = 0;
};

class Summer {
 public:
  Summer(const std::vector<Device>& devices, const SolverOptions& options);

  Precision precision() const { return precision_; }
  /// The sources in a packet.
  std::size_t width() const { return width_; }

  /// Begins a solve, whose program has these further defines.
  void begin(const std::string& defines, const Callbacks& callbacks);
  std::vector<PassSum> run(const Pass& pass);
  /// Since begin().
  double kernel_seconds() const { return kernel_seconds_; }

 private:
  class Share;
  struct Reserved {
    cl::Buffer buffer;
    std::size_t bytes = 0;
  };
  struct Opened {
    Opened(const Device& device, const SolverOptions& options)
        : engine(device, options), queue(engine.context().queue()) {}

    ComputeDevice engine;
    cl::CommandQueue queue;
    opencl::ProgramSource program;
    std::vector<Reserved> buffers;  // one for each argument of a kernel but the first
  };

  std::size_t parts_for(const Pass& pass) const;

  std::deque<Opened> devices_;
  Precision precision_;
  std::size_t width_ = 1;
  int work_group_;
  Callbacks callbacks_;
  double kernel_seconds_ = 0;
};

}  // namespace cutcp
