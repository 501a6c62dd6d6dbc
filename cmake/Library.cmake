# cutcp::cutcp, the shared library behind include/cutcp. It reuses the modules' object files, so
# nothing is compiled twice, and it keeps their dependencies to itself.
add_library(cutcp SHARED)
add_library(cutcp::cutcp ALIAS cutcp)

foreach(module model formats binning opencl solver)
  target_sources(cutcp PRIVATE $<TARGET_OBJECTS:cutcp_${module}>)
  target_link_libraries(cutcp PRIVATE cutcp_${module})
endforeach()

target_compile_features(cutcp PUBLIC cxx_std_20)
target_include_directories(cutcp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# The public structs are passed by value, and a minor release may add fields to them.
set_target_properties(cutcp PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
