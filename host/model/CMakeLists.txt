cutcp_module(model
  SOURCES atoms.cpp checks.cpp lattice.cpp map.cpp pairs.cpp parallel.cpp periodic.cpp reference.cpp text.cpp
    verify.cpp version.cpp workload.cpp
  LIBRARIES fmt::fmt Threads::Threads)
target_compile_definitions(cutcp_model PRIVATE CUTCP_VERSION="${PROJECT_VERSION}")
