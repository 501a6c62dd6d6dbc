// Finding OpenCL at run time, in a build with CUTCP_PORTABLE.
#pragma once

namespace cutcp::opencl {

/// Must come before any call of OpenCL. Throws SystemError, which says what to install.
void load();

}  // namespace cutcp::opencl
