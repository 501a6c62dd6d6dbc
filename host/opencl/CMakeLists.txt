find_package(OpenCL REQUIRED)

cutcp_module(opencl
  SOURCES api.cpp context.cpp discovery.cpp launch.cpp selection.cpp
  USES model
  LIBRARIES OpenCL::OpenCL)
