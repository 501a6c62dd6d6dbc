cutcp_module(table SOURCES points_file.cpp HEADERS points_file USES model text)
