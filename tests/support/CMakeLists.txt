cutcp_test(support LABEL host
  SOURCES host_test.cpp output_file_test.cpp tools_test.cpp
  USES support)
