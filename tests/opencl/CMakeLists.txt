cutcp_test(opencl LABEL host SOURCES opencl_test.cpp USES opencl)
