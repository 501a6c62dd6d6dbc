cmake_minimum_required(VERSION 3.22)
project(cutcp VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Cutoff Coulomb potential maps and an OpenCL benchmark")

option(CUTCP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CUTCP_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Modules.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

foreach(module model formats binning opencl solver bench cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/host/${module}/CMakeLists.txt)
    add_subdirectory(host/${module})
  endif()
endforeach()

if(CUTCP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
