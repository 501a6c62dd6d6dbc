# shellcheck shell=bash
# Building for other systems, from Debian on x86-64.
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

# shared_parts PREFIX puts the host's copies of the libraries that are only headers into PREFIX.
# fmt can be used so too.
shared_parts() {
  local part
  mkdir -p "$1"/{include,lib/cmake/fmt}
  for part in CL cxxopts.hpp fast_float fmt nlohmann; do
    ln -sfn "/usr/include/$part" "$1/include/$part"
  done
  header_package "$1" fmt fmt::fmt FMT_HEADER_ONLY
  header_package "$1" cxxopts cxxopts::cxxopts
  header_package "$1" FastFloat FastFloat::fast_float
  header_package "$1" nlohmann_json nlohmann_json::nlohmann_json
}

# header_package PREFIX NAME TARGET [DEFINITION]
header_package() {
  local folder=$1/lib/cmake/$2
  mkdir -p "$folder"
  echo "set(PACKAGE_VERSION_COMPATIBLE TRUE)" >"$folder/$2ConfigVersion.cmake"
  cat >"$folder/$2Config.cmake" <<END
if(NOT TARGET $3)
  add_library($3 INTERFACE IMPORTED)
  target_include_directories($3 INTERFACE "$1/include")
  target_compile_definitions($3 INTERFACE ${4:-})
endif()
END
}

# configure_for FOLDER PREFIX CMAKE_OPTION... finds libraries only in PREFIX.
configure_for() {
  configure release "$1" -DCMAKE_FIND_ROOT_PATH="$2" -DCMAKE_PREFIX_PATH="/;/usr" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCUTCP_{MPI,NETCDF}=OFF "${@:3}"
}

# own_apt ARCHITECTURE ARGUMENT... runs apt-get on lists of its own, as if nothing were installed.
own_apt() {
  local folder=$cache/apt-$1
  local apt=(apt-get -qq --yes -o Dir::State="$folder" -o Dir::State::status="$folder/status"
    -o Dir::Cache="$folder" -o Dir::Etc::SourceList="$folder/sources.list"
    -o Dir::Etc::SourceParts=- -o APT::Architecture="$1" -o APT::Architectures="$1"
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true)
  mkdir -p "$folder"/{lists,archives}/partial
  touch "$folder/status"
  # shellcheck disable=SC2016  # these fields are apt's to expand
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Label: Debian' | sort -u |
    sed 's/.*/deb &\ndeb-src &/' >"$folder/sources.list"
  "${apt[@]}" update >&2
  "${apt[@]}" "${@:2}" >&2
}

mingw=x86_64-w64-mingw32
windows_prefix=$cache/windows
windows_compilers=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="/usr/bin/$mingw-gcc-posix"
  -DCMAKE_CXX_COMPILER="/usr/bin/$mingw-g++-posix" -DCMAKE_RC_COMPILER="/usr/bin/$mingw-windres")

# install_for_windows SOURCE_FOLDER [CMAKE_OPTION]...
install_for_windows() {
  local folder=$windows_prefix/build/${1##*/}
  cmake -S "$1" -B "$folder" -G Ninja --log-level=WARNING "${windows_compilers[@]}" \
    -DCMAKE_INSTALL_PREFIX="$windows_prefix" -DCMAKE_PREFIX_PATH="$windows_prefix" "${@:2}" >&2
  build "$folder" install
}

# GCC 12.2 for Windows writes a path as UTF-8, but reads one in the C locale. This mends a copy of
# its header, which the compiler finds first.
mend_paths() {
  local header=/usr/lib/gcc/$mingw/12-posix/include/c++/bits/fs_path.h
  [[ -e $header ]] || return 0
  mkdir -p "$windows_prefix/include/bits"
  sed 's/\(_UCvt : std::codecvt\)<wchar_t, char, std::mbstate_t>/\1_utf8_utf16<wchar_t>/' \
    "$header" >"$windows_prefix/include/bits/fs_path.h"
}

# Debian has zlib for Windows, and the sources of libpng and GoogleTest. All are linked statically.
make_windows_prefix() {
  local prefix=$windows_prefix
  [[ ! -e $prefix/.complete ]] || return 0
  shared_parts "$prefix"
  mend_paths
  cp "/usr/$mingw"/include/{zlib,zconf}.h "$prefix/include"
  cp "/usr/$mingw/lib/libz.a" "$prefix/lib"
  (cd "$prefix" && own_apt amd64 source libpng1.6)
  install_for_windows "$(echo "$prefix"/libpng1.6-*)" -DCMAKE_BUILD_TYPE=Release \
    -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF -DAWK=OFF -DZLIB_LIBRARY="$prefix/lib/libz.a"
  install_for_windows /usr/src/googletest
  # OpenCL.dll comes with every GPU driver. The linker needs only the names of its functions.
  { echo EXPORTS && grep -oP '^cl\w+(?=\()' /usr/include/CL/cl.h; } >"$prefix/OpenCL.def"
  "$mingw-dlltool" -D OpenCL.dll -d "$prefix/OpenCL.def" -l "$prefix/lib/libOpenCL.a"
  touch "$prefix/.complete"
}

# build_for_windows TARGET... builds them in $builds/windows.
build_for_windows() {
  require_packages "${test_packages[@]}" g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev
  make_windows_prefix
  configure_for "$builds/windows" "$windows_prefix" "${windows_compilers[@]}" \
    -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_CROSSCOMPILING_EMULATOR=wine -DCUTCP_TESTS=ON \
    -DCMAKE_CXX_FLAGS="-isystem $windows_prefix/include"
  build "$builds/windows" "$@"
}
