cutcp_test(records LABEL host SOURCES result_file_test.cpp statistics_test.cpp USES records)
