cutcp_test(results LABEL host
  SOURCES comparison_test.cpp report_test.cpp statistics_test.cpp
  USES report)
