cutcp_module(formats
  SOURCES output_file.cpp
  USES model)
