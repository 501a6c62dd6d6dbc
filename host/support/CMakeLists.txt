cutcp_module(support
  SOURCES checks.cpp figures.cpp host.cpp input_file.cpp output_file.cpp parallel.cpp terminal.cpp
    text.cpp
  HEADERS callbacks error export
  LIBRARIES fmt::fmt Threads::Threads)
