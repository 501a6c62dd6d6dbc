cutcp_module(measure
  SOURCES
    benchmark.cpp call_rows.cpp checking.cpp dump.cpp limit.cpp repeater.cpp row.cpp runner.cpp
    sampling.cpp sensors.cpp sustain.cpp tune.cpp workload.cpp
  HEADERS bench/benchmark bench/tune
  USES compare jobs)
target_compile_definitions(cutcp_measure PRIVATE
  CUTCP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
