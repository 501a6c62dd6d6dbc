cutcp_test(bench LABEL host SOURCES bench_test.cpp released_test.cpp USES measure)
