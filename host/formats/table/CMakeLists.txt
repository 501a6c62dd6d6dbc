cutcp_module(table
  SOURCES cells.cpp header.cpp points_file.cpp rows.cpp words.cpp
  HEADERS points_file
  USES model text)
