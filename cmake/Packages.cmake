# What `cpack` makes: a tarball, and a .deb where dpkg can work out its dependencies.
set(CPACK_GENERATOR TGZ)
find_program(CUTCP_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(CUTCP_DPKG_SHLIBDEPS)
if(CUTCP_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The cutcp authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Computes the Coulomb potential of a molecule on a lattice with OpenCL,
and measures how fast a device does it. Holds the programs, the C++ library
and its headers.")
set(CPACK_PACKAGE_FILE_NAME
  cutcp-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
# `git archive` makes a source tarball, and knows which files to leave out.
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Drivers are loaded at run time, so dpkg-shlibdeps cannot see that one is needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
# So is netCDF's library, whose package has another name in each release. netcdf-bin depends on it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS netcdf-bin)
if(TARGET cutcp_mpi_program)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", openmpi-bin")
endif()

include(CPack)
