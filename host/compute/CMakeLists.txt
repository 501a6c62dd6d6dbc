set(folder ${PROJECT_SOURCE_DIR}/kernels)
file(GLOB kernel_files CONFIGURE_DEPENDS ${folder}/*.cl ${folder}/*.h)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=embedded_sources.cpp -P ${embed}
  DEPENDS ${kernel_files} ${embed}
  VERBATIM)

cutcp_module(compute
  SOURCES calibration.cpp command_queue.cpp compute_device.cpp device_array.cpp host_pool.cpp
    kernel_shape.cpp kernel_table.cpp sources.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp
  HEADERS solver
  USES binning opencl)
