cmake_minimum_required(VERSION 3.22)
project(cutcp VERSION 2.0.0 LANGUAGES C CXX
  DESCRIPTION "Coulomb potential maps and an OpenCL benchmark")

include(CMakeDependentOption)
option(CUTCP_PROGRAMS "Build the programs as well as the library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(CUTCP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} CUTCP_PROGRAMS OFF)
cmake_dependent_option(CUTCP_BENCH "Build cutcp::bench, which the programs need" OFF
  "NOT CUTCP_PROGRAMS" ON)
cmake_dependent_option(CUTCP_PYTHON_PACKAGE "Build the Python package" OFF CUTCP_PROGRAMS OFF)
option(CUTCP_INSTALL "Add the rules that install and package cutcp" ${PROJECT_IS_TOP_LEVEL})
option(CUTCP_PORTABLE "Link all but the C library statically, and load OpenCL at run time" OFF)
option(CUTCP_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# How an installed file names its own folder, to find the library from there.
if(APPLE)
  set(CUTCP_ORIGIN @loader_path)
else()
  set(CUTCP_ORIGIN $ORIGIN)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

# Each module may use only those before it.
foreach(module support model opencl binning checks formats compute mesh direct sorting engine
    solver points pb frames analysis jobs)
  add_subdirectory(host/${module})
endforeach()
if(CUTCP_BENCH)
  add_subdirectory(host/support/display)
  add_subdirectory(host/bench)
endif()
include(cmake/Library.cmake)

if(CUTCP_PROGRAMS)
  add_subdirectory(host/cli)
endif()

if(CUTCP_PYTHON_PACKAGE)
  add_subdirectory(python)
endif()

if(CUTCP_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packages.cmake)
  endif()
endif()

if(CUTCP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
