add_subdirectory(results)

cutcp_module(bench
  SOURCES limit.cpp measure.cpp provenance.cpp suite.cpp tuner.cpp tuning_cache.cpp workload.cpp
  USES results solver)
target_compile_definitions(cutcp_bench PRIVATE
  CUTCP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
