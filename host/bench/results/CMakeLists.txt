find_package(nlohmann_json 3.10 REQUIRED)

cutcp_module(results
  SOURCES
    estimate.cpp likeness.cpp quantities.cpp result.cpp result_csv.cpp result_json.cpp
    result_table.cpp siblings.cpp statistics.cpp text.cpp text_table.cpp wording.cpp
    caveats.cpp comparison.cpp comparison_text.cpp comparison_wording.cpp contenders.cpp
    ranking.cpp verdict.cpp
    page/bar_charts.cpp page/markup.cpp page/page.cpp page/scaling_chart.cpp page/style.cpp
    page/tables.cpp
  USES model
  LIBRARIES nlohmann_json::nlohmann_json)
