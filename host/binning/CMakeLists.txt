cutcp_module(binning SOURCES bins.cpp cell_grid.cpp region_list.cpp USES model)
target_include_directories(cutcp_binning PUBLIC ${PROJECT_SOURCE_DIR}/kernels)
