cutcp_module(report
  SOURCES bar_charts.cpp comparison_text.cpp markup.cpp page.cpp result_table.cpp scaling_chart.cpp siblings.cpp style.cpp tables.cpp
  USES compare)
