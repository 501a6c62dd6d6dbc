cutcp_module(opencl
  SOURCES api.cpp context.cpp device_name.cpp discovery.cpp launch.cpp quirks.cpp selection.cpp
  HEADERS device
  USES support
  LIBRARIES OpenCL::OpenCL)
target_include_directories(cutcp_opencl SYSTEM PUBLIC
  ${CUTCP_OPENCL_HEADERS} ${CUTCP_OPENCL_CPP_HEADERS})
target_compile_definitions(cutcp_opencl PUBLIC CL_SILENCE_DEPRECATION)
