cutcp_module(measure
  SOURCES limit.cpp measure.cpp provenance.cpp suite.cpp tuner.cpp tuning_cache.cpp workload.cpp
  USES jobs records)
target_compile_definitions(cutcp_measure PRIVATE
  CUTCP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
