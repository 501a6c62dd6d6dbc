add_subdirectory(results)

cutcp_test(bench LABEL host SOURCES bench_test.cpp USES measure)
