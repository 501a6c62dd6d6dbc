cutcp_module(opencl
  SOURCES api.cpp context.cpp device_name.cpp discovery.cpp launch.cpp quirks.cpp selection.cpp
  HEADERS device
  USES support)
if(CUTCP_PORTABLE)
  target_sources(cutcp_opencl PRIVATE loader.cpp)
  set_source_files_properties(loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_link_libraries(cutcp_opencl PUBLIC OpenCL::OpenCL)
endif()
target_compile_definitions(cutcp_opencl PRIVATE CUTCP_LOADS_OPENCL=$<BOOL:${CUTCP_PORTABLE}>)
target_include_directories(cutcp_opencl SYSTEM PUBLIC
  ${CUTCP_OPENCL_HEADERS} ${CUTCP_OPENCL_CPP_HEADERS})
target_compile_definitions(cutcp_opencl PUBLIC CL_SILENCE_DEPRECATION)
