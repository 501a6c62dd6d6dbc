cutcp_module(measure
  SOURCES benchmark.cpp limit.cpp row.cpp sampling.cpp tune.cpp
  HEADERS bench/benchmark bench/tune
  USES jobs records)
target_compile_definitions(cutcp_measure PRIVATE
  CUTCP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
