cutcp_module(model
  SOURCES atoms.cpp lattice.cpp map.cpp pairs.cpp periodic.cpp reference.cpp verify.cpp version.cpp
    workload.cpp
  HEADERS atoms lattice map verify version workload
  USES support)
target_compile_definitions(cutcp_model PRIVATE CUTCP_VERSION="${PROJECT_VERSION}")
