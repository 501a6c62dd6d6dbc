// The Khronos C++ bindings, for OpenCL 1.2 and without their exceptions, and CHECK_ERROR.
#pragma once

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>
#include <string_view>

namespace cutcp::opencl {

/// Such as "CL_OUT_OF_RESOURCES".
std::string status_name(cl_int status);

/// Throws SystemError unless the status is CL_SUCCESS.
void check_status(cl_int status, std::string_view call, std::string_view file, int line);

}  // namespace cutcp::opencl

/// Every OpenCL status passes through here. `call` names the function that returned it.
#define CHECK_ERROR(call, status) ::cutcp::opencl::check_status((status), call, __FILE__, __LINE__)
