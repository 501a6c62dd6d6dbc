cutcp_module(trajectory SOURCES frame_reader.cpp HEADERS trajectory USES pqr)

# -Dchemfiles_ROOT=PREFIX finds it in a conda environment, and takes nothing else from there.
# -DCMAKE_REQUIRE_FIND_PACKAGE_chemfiles=ON makes its absence an error.
option(CUTCP_CHEMFILES "Read binary trajectories with chemfiles, if it is found" ON)
if(CUTCP_CHEMFILES)
  find_package(chemfiles 0.10 CONFIG QUIET)
endif()
if(chemfiles_FOUND)
  message(STATUS "Found chemfiles: ${chemfiles_DIR}")
  target_sources(cutcp_trajectory PRIVATE chemfiles_source.cpp frame_walker.cpp)
  # chemfiles specialises a template of fmt, which must happen before any other file uses it.
  set_source_files_properties(chemfiles_source.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(cutcp_trajectory PUBLIC chemfiles)
else()
  message(STATUS "Building without chemfiles: frames can come from PQR files only")
endif()
target_compile_definitions(cutcp_trajectory PUBLIC CUTCP_WITH_CHEMFILES=$<BOOL:${chemfiles_FOUND}>)
