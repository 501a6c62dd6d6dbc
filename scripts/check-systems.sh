#!/usr/bin/env bash
# Usage: scripts/check-systems.sh [windows|arm|macos]...
#
# Checks the other systems from Debian on x86-64:
#
#   windows   under Wine: the host tests, and the unpacked zip, whose map must equal this system's
#   arm       under qemu: some of the kernel tests on PoCL, with and without NEON
#   macos     compiles the library and the program for arm64; nothing is linked or run
set -euo pipefail
# shellcheck source=scripts/lib/cross.sh
source "$(dirname "$0")/lib/cross.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"

step_windows() {
  local work=$builds/windows/unpacked program
  require_packages wine wine64 unzip jq
  "$root/scripts/package.sh" zip
  build_for_windows host_tests
  build_release cutcp_program
  rm -rf "$work"
  unzip -q "$builds"/packages/*.zip -d "$work"
  cd "$work"
  mv cutcp-* "Prógrams 程序"
  program="$work/Prógrams 程序/bin/cutcp.exe"
  export WINEPREFIX=$cache/wine WINEDEBUG=-all LC_ALL=C.UTF-8

  cp "$root/inputs/water-12.pqr" "Wasser Å 水.pqr"
  for potential in short coulomb; do
    wine "$program" map "Wasser Å 水.pqr" --potential $potential --verify -o "電位.npy" |
      grep "電位.npy"
    "$builds/bin/cutcp" map "Wasser Å 水.pqr" --potential $potential --quiet -o linux.npy
    cmp linux.npy "電位.npy"
  done
  wine "$program" bench water:16 --repeats 3 --label "Å 水" --json "résultat.json"
  jq --exit-status '.label == "Å 水" and all(.results[]; .verified)' "résultat.json"
  wine "$program" compare '*.json' --html page.html >/dev/null
  grep -q "Å 水" page.html
  wine "$program" points water:12 --atoms 1-3 --verify -o points.csv
  wine "$program" frames water:12 --mean mean.mrc --max max.png --verify
  rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Local/cutcp
  wine "$program" tune water:12 --time 1 >/dev/null
  ls "$WINEPREFIX"/drive_c/users/*/AppData/Local/cutcp/tuning-*.json

  WINEPATH=${program%/*} ctest --test-dir "$builds/windows" --label-regex host --parallel 2 \
    --no-tests=error --output-on-failure
}

# In both precisions, with and without NEON.
arm_tests=$(printf 'Every/Kernels.%s/vector*:' OneIon Dipole Exclusions Water SameBitsOnRepeat)

step_arm() {
  local prefix=$cache/arm folder=$builds/arm package
  require_packages "${test_packages[@]}" g++-aarch64-linux-gnu qemu-user
  if [[ ! -e $prefix/.complete ]]; then
    own_apt arm64 install --download-only --no-install-recommends pocl-opencl-icd \
      ocl-icd-opencl-dev opencl-clhpp-headers lib{cxxopts,fmt,fast-float,png,gmock}-dev \
      nlohmann-json3-dev
    mkdir -p "$prefix/linker"
    for package in "$cache"/apt-arm64/archives/*.deb; do dpkg-deb -x "$package" "$prefix"; done
    # Links to absolute paths would lead out of the folder.
    find "$prefix" -lname '/*' -exec sh -c 'ln -srfn "$0$(readlink "$1")" "$1"' "$prefix" {} \;
    ln -sf /usr/bin/aarch64-linux-gnu-ld "$prefix/linker/ld"
    touch "$prefix/.complete"
  fi
  configure_for "$folder" "$prefix" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=/usr/bin/aarch64-linux-gnu-gcc \
    -DCMAKE_CXX_COMPILER=/usr/bin/aarch64-linux-gnu-g++ -DCMAKE_SYSROOT="$prefix" \
    -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_CXX_FLAGS_RELWITHDEBINFO=-O1
  build "$folder" cutcp_program test_kernels

  # PoCL looks for its library of functions in a way that qemu does not redirect.
  # shellcheck disable=SC2016  # the inner shell expands these
  local on_arm=(unshare --map-root-user --mount sh -ec
    'mount --bind "$0/usr/share/pocl" /usr/share/pocl; exec "$@"' "$prefix"
    env COMPILER_PATH="$prefix/linker" POCL_CACHE_DIR="$folder/pocl"
    LIBRARY_PATH="$(echo /usr/lib/gcc-cross/aarch64-linux-gnu/*):/usr/aarch64-linux-gnu/lib"
    qemu-aarch64 -cpu neoverse-n1 -L "$prefix")
  "${on_arm[@]}" "$folder/bin/cutcp" bench --smoke --kernel vector --in-process \
    --json "$folder/smoke.json"
  jq --exit-status '.results[0].kernel.vendor_instructions' "$folder/smoke.json"
  "${on_arm[@]}" "$folder/tests/test_kernels" --gtest_brief=1 --gtest_filter="$arm_tests"
}

step_macos() {
  local prefix=$cache/macos folder=$builds/macos python language
  require_packages "${test_packages[@]}"
  python=$(python_with zig ziglang==0.14.1)
  # These stand in for Homebrew's packages and for the system's framework.
  shared_parts "$prefix"
  cp /usr/include/{zlib,zconf}.h /usr/include/libpng/*.h "$prefix/include"
  local framework=$prefix/System/Library/Frameworks/OpenCL.framework
  mkdir -p "$framework/Headers"
  echo '#include <CL/opencl.h>' | tee "$framework"/Headers/{opencl,cl}.h >/dev/null
  touch "$prefix"/lib/lib{z,png}.dylib "$framework/OpenCL"
  for language in cc c++; do
    printf '#!/bin/sh\nexec "%s" -m ziglang %s -target aarch64-macos "$@"\n' "$python" "$language" \
      >"$prefix/$language"
    chmod +x "$prefix/$language"
  done
  configure_for "$folder" "$prefix" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_C_COMPILER="$prefix/cc" \
    -DCMAKE_CXX_COMPILER="$prefix/c++" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCMAKE_{INSTALL_NAME_TOOL,CXX_LINKER_LAUNCHER}=true -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
    -DCUTCP_TESTS=OFF -DCUTCP_WERROR=ON
  grep "^OpenCL_LIBRARY:.*/OpenCL.framework" "$folder/CMakeCache.txt"
  build "$folder" all
}

run_steps "windows arm macos" "$@"
