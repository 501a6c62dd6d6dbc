find_package(OpenCL REQUIRED)

cutcp_module(opencl
  SOURCES api.cpp context.cpp discovery.cpp launch.cpp quirks.cpp selection.cpp
  HEADERS device
  USES support
  LIBRARIES OpenCL::OpenCL)
