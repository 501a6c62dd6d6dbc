# shellcheck shell=bash
# Building for any x86-64 Linux from glibc 2.28 on, with conda-forge's compiler and its sysroot.
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

# The libraries whose code ends up in a portable file.
portable_libraries=(cxxopts fast_float fmt libpng nlohmann_json zlib clhpp opencl-headers)

# use_portable_tools puts those tools first on the PATH, and sets `portable_options` for CMake.
use_portable_tools() {
  local prefix licences=$builds/portable/licences library folder
  conda_program >/dev/null || die "a portable build takes micromamba or conda"
  require_packages jq
  prefix=$(conda_prefix portable gxx_linux-64=13 sysroot_linux-64=2.28 cmake ninja patchelf \
    "${portable_libraries[@]}")
  export PATH=$prefix/bin:$PATH CC=x86_64-conda-linux-gnu-gcc CXX=x86_64-conda-linux-gnu-g++

  for library in "${portable_libraries[@]}"; do
    folder=$(jq -r .extracted_package_dir "$prefix/conda-meta/$library"-[0-9]*.json)
    mkdir -p "$licences/$library"
    cp -r "$folder"/info/licenses/. "$licences/$library"
  done
  # shellcheck disable=SC2034  # read by the scripts that source this file
  portable_options=(-DCUTCP_PORTABLE=ON -DCUTCP_{MPI,NETCDF,TESTS}"=OFF" -DCUTCP_LICENCES="$licences"
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_SKIP_RPATH=ON -DZLIB_LIBRARY="$prefix/lib/libz.a"
    -DPNG_LIBRARY="$prefix/lib/libpng16.a" -DCMAKE_CXX_FLAGS="-ffile-prefix-map=$root/=")
}
