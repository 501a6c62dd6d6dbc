# Finds all that the chosen parts need, and names every package that is missing in one message.
set(cutcp_missing "")
set(cutcp_missing_debian "")

# cutcp_need(DEBIAN_PACKAGE NAME [ARGUMENT_OF_FIND_PACKAGE]...)
macro(cutcp_need debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND cutcp_missing ${name})
    list(APPEND cutcp_missing_debian ${debian_package})
  endif()
endmacro()

macro(cutcp_need_header debian_package variable header)
  find_path(${variable} ${header} HINTS ${OpenCL_INCLUDE_DIRS})
  if(NOT ${variable})
    list(APPEND cutcp_missing ${header})
    list(APPEND cutcp_missing_debian ${debian_package})
  endif()
endmacro()

find_package(Threads REQUIRED)
cutcp_need(libfmt-dev fmt)
cutcp_need(libfast-float-dev FastFloat)
cutcp_need(zlib1g-dev ZLIB)
cutcp_need(libpng-dev PNG)
if(NOT CUTCP_PORTABLE)
  cutcp_need(ocl-icd-opencl-dev OpenCL)
endif()
# On macOS, OpenCL is the system's framework, which lacks Khronos's headers.
cutcp_need_header(opencl-c-headers CUTCP_OPENCL_HEADERS CL/opencl.h)
cutcp_need_header(opencl-clhpp-headers CUTCP_OPENCL_CPP_HEADERS CL/opencl.hpp)
if(CUTCP_BENCH)
  cutcp_need(nlohmann-json3-dev nlohmann_json 3.10)
endif()
if(CUTCP_PROGRAMS)
  cutcp_need(libcxxopts-dev cxxopts 3)
endif()
if(CUTCP_PYTHON_PACKAGE)
  cutcp_need(python3-dev Python 3.11 COMPONENTS Interpreter Development.Module
    ${SKBUILD_SABI_COMPONENT})
endif()

if(cutcp_missing)
  list(JOIN cutcp_missing ", " cutcp_missing)
  list(JOIN cutcp_missing_debian " " cutcp_missing_debian)
  message(FATAL_ERROR "cutcp needs these, which are missing or too old: ${cutcp_missing}.\n"
    "On Debian or Ubuntu, install them with:\n"
    "  sudo apt-get install ${cutcp_missing_debian}\n"
    "For other systems, and without root, see docs/installing.md.")
endif()
