# A thin layer over the scripts, which also run by themselves. actionlint passes this file, but it
# has not yet run on GitHub.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -qq --yes git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  linux-and-windows:
    if: startsWith(github.ref, 'refs/tags/')
    needs: check
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -qq --yes git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package.sh archive wheel deb zip
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: build/packages/cutcp*

  macos:
    if: startsWith(github.ref, 'refs/tags/')
    needs: check
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: source scripts/lib/packages.sh && brew install "${homebrew_packages[@]}"
        shell: bash
      - run: scripts/package.sh macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages/cutcp*
