find_package(nlohmann_json 3.10 REQUIRED)

cutcp_module(results
  SOURCES
    estimate.cpp likeness.cpp quantities.cpp result.cpp result_csv.cpp result_json.cpp
    result_table.cpp siblings.cpp statistics.cpp text.cpp text_table.cpp wording.cpp
  USES model
  LIBRARIES nlohmann_json::nlohmann_json)
