set(kernel_files layout.h arithmetic.cl calibrate.cl classic.cl peaks.cl regions.cl statistics.cl
  teams.cl tiled.cl vector.cl)
list(JOIN kernel_files "," kernel_names)
list(TRANSFORM kernel_files PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/kernels -DFILES=${kernel_names}
    -DOUTPUT=embedded_sources.cpp -P ${embed}
  DEPENDS ${kernel_files} ${embed}
  VERBATIM)

cutcp_module(solver
  SOURCES calibration.cpp canary.cpp engine.cpp kernel_shape.cpp lane.cpp ordered_sink.cpp pipeline.cpp
    slab_plan.cpp solver.cpp sources.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp
  HEADERS solver
  USES binning opencl model)
