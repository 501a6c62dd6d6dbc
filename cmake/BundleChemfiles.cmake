# Debian has no chemfiles, so it usually comes from a conda prefix that the loader does not search
# and that may be deleted with the checkout. An installation therefore carries its own copy.

# Conda leaves a package's licence in its cache, and records where that is.
function(cutcp_install_chemfiles_licence library_folder)
  file(GLOB record ${library_folder}/../conda-meta/chemfiles-lib-*.json)
  if(record)
    file(READ ${record} json)
    string(JSON package ERROR_VARIABLE absent GET "${json}" link source)
  endif()
  # By the time of the installation, that cache may be gone, or closed to the user who installs.
  set(copy ${PROJECT_BINARY_DIR}/licences/chemfiles)
  if(IS_DIRECTORY "${package}/info/licenses")
    file(COPY ${package}/info/licenses/ DESTINATION ${copy} NO_SOURCE_PERMISSIONS)
  endif()
  if(IS_DIRECTORY ${copy})
    install(DIRECTORY ${copy} TYPE DOC)
  else()
    message(STATUS "The licence of chemfiles was not found: add it to any package that you pass on")
  endif()
endfunction()

# cutcp_bundle_chemfiles(LIBRARY target PROGRAMS target...)
function(cutcp_bundle_chemfiles)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "LIBRARY" "PROGRAMS")
  if(NOT CUTCP_CHEMFILES OR NOT chemfiles_DIR)
    return()
  endif()
  # An imported target is seen only in the folder that found it.
  find_package(chemfiles CONFIG)
  get_target_property(type chemfiles TYPE)
  get_target_property(location chemfiles LOCATION)
  cmake_path(GET location PARENT_PATH source_folder)
  if(NOT type STREQUAL "SHARED_LIBRARY" OR source_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    return()
  endif()

  install(IMPORTED_RUNTIME_ARTIFACTS chemfiles LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/cutcp)
  cutcp_install_chemfiles_licence(${source_folder})

  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${ARG_LIBRARY} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/cutcp")
  set_property(TARGET ${ARG_PROGRAMS} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}/cutcp")
endfunction()
