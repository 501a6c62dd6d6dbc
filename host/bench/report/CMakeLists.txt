cutcp_module(report
  SOURCES charts.cpp comparison_json.cpp comparison_text.cpp for_ci.cpp markup.cpp page.cpp
          phrases.cpp plots.cpp result_table.cpp
  USES compare)
