cutcp_test(bench LABEL host SOURCES bench_test.cpp released_test.cpp sustain_test.cpp USES measure)
cutcp_test(benchmark LABEL device SOURCES benchmark_test.cpp USES measure)

add_library(fake_nvml MODULE fake_nvml.cpp)
target_compile_features(fake_nvml PRIVATE cxx_std_20)
add_dependencies(test_bench fake_nvml)
target_compile_definitions(test_bench PRIVATE FAKE_NVML="$<TARGET_FILE:fake_nvml>")
