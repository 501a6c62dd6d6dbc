cutcp_module(model
  SOURCES atoms.cpp checks.cpp lattice.cpp map.cpp periodic.cpp
  LIBRARIES fmt::fmt Threads::Threads)
