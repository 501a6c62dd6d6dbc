cutcp_module(report
  SOURCES charts.cpp comparison_json.cpp comparison_text.cpp for_ci.cpp markup.cpp page.cpp
          plots.cpp ranking_svg.cpp result_table.cpp tables.cpp
  USES compare)
