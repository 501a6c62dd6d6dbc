cutcp_module(sorting SOURCES atom_sort.cpp point_sort.cpp radix_sort.cpp USES direct)
