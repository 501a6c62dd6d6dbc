cutcp_test(compare LABEL host
  SOURCES comparison_test.cpp estimate_test.cpp result_table_test.cpp
  USES report)
