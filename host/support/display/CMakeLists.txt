# Apart from the rest of support/, since it needs a library that cutcp::cutcp does not.
cutcp_module(display
  SOURCES printable.cpp text_table.cpp
  USES support
  LIBRARIES nlohmann_json::nlohmann_json)
