cutcp_module(text
  SOURCES line_reader.cpp text_input.cpp text_output.cpp
  USES support
  LIBRARIES ZLIB::ZLIB)
