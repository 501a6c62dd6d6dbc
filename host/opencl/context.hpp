// One device, opened: its programs, queues and memory.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cutcp/device.hpp"
#include "cutcp/error.hpp"
#include "opencl/api.hpp"

namespace cutcp::opencl {

struct ProgramSource {
  std::string name;
  std::string text;
  std::string options;
};

/// What went into the compiler and what came out.
struct BuildRecord {
  ProgramSource source;
  std::string log;
  std::vector<unsigned char> binary;
};

cl_device_id id_of(const Device& device);
/// Throws SystemError if the device is too old to use.
cl::Device handle_of(const Device& device);

/// A failed build, with what went into the compiler and its log.
struct BuildError : SystemError {
  BuildError(const std::string& message, BuildRecord failed)
      : SystemError(message), build(std::move(failed)) {}
  BuildRecord build;
};

class Context {
 public:
  explicit Context(const Device& device);

  const Device& device() const { return device_; }

  /// A new kernel object, with arguments of its own. Its program is built only the first time.
  /// A failed build throws BuildError.
  cl::Kernel kernel(const ProgramSource& source, const char* name);
  /// The largest work-group that a built kernel can run in, which may be below the device's.
  int max_work_group(const cl::Kernel& kernel) const;
  std::vector<BuildRecord> builds() const;

  /// In order. Profiling doubles the time of a short launch.
  cl::CommandQueue queue(bool profiles = true) const;
  cl::Buffer buffer(std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE,
                    void* host_memory = nullptr) const;
  /// Whether pinned memory speeds up the device's transfers, and this much can be had in one piece.
  bool can_pin(std::size_t bytes) const;
  /// It may outlive the context.
  std::shared_ptr<std::byte> pinned_memory(std::size_t bytes) const;

 private:
  struct Built {
    ProgramSource source;
    cl::Program program;
  };

  const cl::Program& program(const ProgramSource& source);
  std::string build_log(const cl::Program& program) const;

  Device device_;
  cl::Device handle_;
  cl::Context context_;
  cl::CommandQueue mapper_;  // one for all pinned memory, since ROCm starts a thread for each queue
  std::map<std::string, Built> programs_;  // by name and options
};

}  // namespace cutcp::opencl
