#include "opencl/api.hpp"

#include <fmt/core.h>

#include <map>

#include "cutcp/error.hpp"

namespace cutcp::opencl {

std::string status_name(cl_int status) {
#define NAMED(status) \
  { CL_##status, "CL_" #status }
  // clang-format off
  const std::map<cl_int, const char*> names{
      NAMED(SUCCESS), NAMED(DEVICE_NOT_FOUND), NAMED(DEVICE_NOT_AVAILABLE),
      NAMED(COMPILER_NOT_AVAILABLE), NAMED(MEM_OBJECT_ALLOCATION_FAILURE), NAMED(OUT_OF_RESOURCES),
      NAMED(OUT_OF_HOST_MEMORY), NAMED(PROFILING_INFO_NOT_AVAILABLE), NAMED(MEM_COPY_OVERLAP),
      NAMED(BUILD_PROGRAM_FAILURE), NAMED(MAP_FAILURE), NAMED(MISALIGNED_SUB_BUFFER_OFFSET),
      NAMED(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), NAMED(COMPILE_PROGRAM_FAILURE),
      NAMED(LINKER_NOT_AVAILABLE), NAMED(LINK_PROGRAM_FAILURE),
      NAMED(KERNEL_ARG_INFO_NOT_AVAILABLE), NAMED(INVALID_VALUE), NAMED(INVALID_DEVICE_TYPE),
      NAMED(INVALID_PLATFORM), NAMED(INVALID_DEVICE), NAMED(INVALID_CONTEXT),
      NAMED(INVALID_QUEUE_PROPERTIES), NAMED(INVALID_COMMAND_QUEUE), NAMED(INVALID_HOST_PTR),
      NAMED(INVALID_MEM_OBJECT), NAMED(INVALID_BINARY), NAMED(INVALID_BUILD_OPTIONS),
      NAMED(INVALID_PROGRAM), NAMED(INVALID_PROGRAM_EXECUTABLE), NAMED(INVALID_KERNEL_NAME),
      NAMED(INVALID_KERNEL_DEFINITION), NAMED(INVALID_KERNEL), NAMED(INVALID_ARG_INDEX),
      NAMED(INVALID_ARG_VALUE), NAMED(INVALID_ARG_SIZE), NAMED(INVALID_KERNEL_ARGS),
      NAMED(INVALID_WORK_DIMENSION), NAMED(INVALID_WORK_GROUP_SIZE), NAMED(INVALID_WORK_ITEM_SIZE),
      NAMED(INVALID_GLOBAL_OFFSET), NAMED(INVALID_EVENT_WAIT_LIST), NAMED(INVALID_EVENT),
      NAMED(INVALID_OPERATION), NAMED(INVALID_BUFFER_SIZE), NAMED(INVALID_GLOBAL_WORK_SIZE),
      NAMED(INVALID_PROPERTY), NAMED(INVALID_COMPILER_OPTIONS), NAMED(INVALID_LINKER_OPTIONS),
      NAMED(PLATFORM_NOT_FOUND_KHR)};
  // clang-format on
#undef NAMED
  return names.contains(status) ? names.at(status) : fmt::format("status {}", status);
}

void check_status(cl_int status, std::string_view call, std::string_view file, int line) {
  if (status == CL_SUCCESS) return;
  const bool out_of_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  throw SystemError(fmt::format("{} failed with {} ({}:{}){}", call, status_name(status),
                                file.substr(file.rfind('/') + 1), line,
                                out_of_memory ? "; `device_memory` caps what is used" : ""));
}

}  // namespace cutcp::opencl
