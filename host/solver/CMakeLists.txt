set(folder ${PROJECT_SOURCE_DIR}/kernels)
file(GLOB kernel_files CONFIGURE_DEPENDS ${folder}/*.cl ${folder}/*.h)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=embedded_sources.cpp -P ${embed}
  DEPENDS ${kernel_files} ${embed}
  VERBATIM)

cutcp_module(solver
  SOURCES calibration.cpp engine.cpp kernel_shape.cpp kernel_table.cpp ordered_sink.cpp pipeline.cpp
    slab_plan.cpp solver.cpp sources.cpp worker.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp
  HEADERS solver
  USES binning mesh)
