cutcp_module(report
  SOURCES charts.cpp comparison_text.cpp page.cpp result_table.cpp
  USES compare)
