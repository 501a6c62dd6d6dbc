# What `cmake --install` copies. The installed tree can be moved as a whole.
include(CMakePackageConfigHelpers)

set(programs "")
foreach(program cutcp_program cutcp_mpi_program)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()

install(TARGETS ${programs})
# A portable tree has only the program, which holds the library and its dependencies.
if(CUTCP_PORTABLE)
  install(DIRECTORY ${CUTCP_LICENCES}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences)
else()
  install(TARGETS cutcp EXPORT cutcp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  if(CUTCP_BENCH)
    install(TARGETS cutcp_bench EXPORT cutcp)
  endif()
  install(DIRECTORY include/cutcp TYPE INCLUDE PATTERN internal EXCLUDE)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH "${CUTCP_ORIGIN}/${to_libraries}")

  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cutcp)
  install(EXPORT cutcp NAMESPACE cutcp:: FILE cutcp-targets.cmake DESTINATION ${package_folder})
  write_basic_package_version_file(cutcp-config-version.cmake COMPATIBILITY SameMajorVersion)
  install(FILES cmake/cutcp-config.cmake ${PROJECT_BINARY_DIR}/cutcp-config-version.cmake
    DESTINATION ${package_folder})
endif()

# The manual links to these folders, and its commands read the published results.
install(DIRECTORY docs examples inputs integrations kernels results TYPE DOC)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md TYPE DOC)

# man and bash look a program up by its name. One file serves zsh for both programs.
if(CUTCP_GENERATED)
  foreach(program IN LISTS programs)
    get_target_property(name ${program} OUTPUT_NAME)
    install(FILES ${CUTCP_GENERATED}/cutcp.1 RENAME ${name}.1
      DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${CUTCP_GENERATED}/cutcp RENAME ${name}
      DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endforeach()
  # Under /usr, Debian's zsh looks only in the second folder.
  foreach(folder site-functions vendor-completions)
    install(FILES ${CUTCP_GENERATED}/_cutcp DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
endif()

# MinGW's own libraries are no part of Windows.
if(MINGW)
  foreach(name libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE ${path})
      install(PROGRAMS ${path} TYPE BIN)
    endif()
  endforeach()
endif()

# A cluster's MPI often lies where the loader does not look.
if(TARGET cutcp_mpi_program)
  foreach(library IN LISTS MPI_mpi_LIBRARY)
    cmake_path(GET library PARENT_PATH folder)
    if(NOT folder MATCHES "^/usr/lib")
      set_property(TARGET cutcp_mpi_program APPEND PROPERTY INSTALL_RPATH ${folder})
    endif()
  endforeach()
endif()
