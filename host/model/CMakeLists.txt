cutcp_module(model
  SOURCES atoms.cpp checks.cpp lattice.cpp map.cpp pairs.cpp periodic.cpp reference.cpp text.cpp
    verify.cpp workload.cpp
  LIBRARIES fmt::fmt Threads::Threads)
