cutcp_module(topology
  SOURCES file_kinds.cpp mol2.cpp prmtop.cpp psf.cpp topology_file.cpp tpr.cpp
  USES pqr)
