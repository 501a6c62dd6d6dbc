cutcp_module(records
  SOURCES result_csv.cpp result_json.cpp statistics.cpp wording.cpp
  HEADERS bench/result
  USES display model opencl)
