# Everything that builds, runs and tests cutcp, without root. See docs/installing.md.
name: cutcp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64=13
  - gxx_linux-64=13
  - cmake>=3.22
  - ninja
  - pkg-config
  # Libraries
  - cxxopts
  - fast_float
  - fmt
  - libpng
  - nlohmann_json
  - zlib
  # OpenCL, with a device for any machine
  - clhpp
  - ocl-icd
  - ocl-icd-system  # lets the loader see the system's GPU drivers
  - pocl-cpu
  # Optional parts
  - libnetcdf
  - openmpi
  # Tests
  - ase
  - gmock
  - griddataformats
  - groff
  - gtest
  - jsonschema
  - mrcfile
  - numpy
  - python
  - scipy
  - zsh
