cutcp_module(table
  SOURCES cells.cpp columns.cpp points_file.cpp
  HEADERS points_file
  USES model text)
