cutcp_test(jobs LABEL device SOURCES jobs_test.cpp USES jobs)
