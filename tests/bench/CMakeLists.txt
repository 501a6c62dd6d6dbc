add_subdirectory(records)
add_subdirectory(compare)

cutcp_test(bench LABEL host SOURCES bench_test.cpp USES measure)
