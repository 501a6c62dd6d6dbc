cutcp_module(model
  SOURCES atoms.cpp bound.cpp cell.cpp ewald.cpp lattice.cpp map.cpp neighbors.cpp pairs.cpp
    potential.cpp reference.cpp split.cpp strays.cpp superposition.cpp topology.cpp verify.cpp
    version.cpp workload.cpp
  HEADERS atoms lattice map topology verify version workload
  USES support)
target_compile_definitions(cutcp_model PRIVATE CUTCP_VERSION="${PROJECT_VERSION}")
