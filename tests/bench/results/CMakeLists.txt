cutcp_test(results LABEL host
  SOURCES statistics_test.cpp
  USES results)
