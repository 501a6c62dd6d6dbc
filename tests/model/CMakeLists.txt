cutcp_test(model LABEL host
  SOURCES atoms_test.cpp lattice_test.cpp pairs_test.cpp periodic_test.cpp reference_test.cpp
    verify_test.cpp workload_test.cpp
  USES model)
