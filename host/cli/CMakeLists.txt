option(CUTCP_MPI "Build cutcp-mpi, if MPI is found" ON)
if(CUTCP_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

cutcp_module(cli
  SOURCES
    arguments.cpp console.cpp manual.cpp options.cpp program.cpp summary.cpp
    bench.cpp compare.cpp devices.cpp frames.cpp generate.cpp map.cpp points.cpp tune.cpp
  HEADERS "[a-z_/]+"
  USES display
  LIBRARIES cutcp::bench cxxopts::cxxopts)
target_compile_definitions(cutcp_cli PRIVATE CUTCP_WITH_MPI=$<BOOL:${MPI_CXX_FOUND}>)

function(cutcp_program target name source)
  add_executable(${target} ${source})
  cutcp_program_settings(${target})
  target_link_libraries(${target} PRIVATE cutcp_cli ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

cutcp_program(cutcp_program cutcp main.cpp)
if(CUTCP_PORTABLE)
  cutcp_make_portable(cutcp_program)
  target_link_options(cutcp_program PRIVATE -static-libgcc)
endif()
# The program writes its own manual page and completions, for cmake/Install.cmake.
if(CUTCP_INSTALL AND NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  set(CUTCP_GENERATED ${PROJECT_BINARY_DIR}/share)
  set(CUTCP_GENERATED ${CUTCP_GENERATED} PARENT_SCOPE)
  add_custom_command(TARGET cutcp_program POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CUTCP_GENERATED}
    COMMAND cutcp_program --manual > ${CUTCP_GENERATED}/cutcp.1
    COMMAND cutcp_program --completions bash > ${CUTCP_GENERATED}/cutcp
    COMMAND cutcp_program --completions zsh > ${CUTCP_GENERATED}/_cutcp
    VERBATIM)
endif()
if(MPI_CXX_FOUND)
  cutcp_program(cutcp_mpi_program cutcp-mpi mpi_main.cpp MPI::MPI_CXX)
endif()
