name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ubuntu:
    name: Tests on Ubuntu 24.04
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./test.sh

  debian:
    name: Tests, sanitizers and linters on Debian 12
    runs-on: ubuntu-24.04
    # The layout and the findings of clang-format and clang-tidy are those of Debian 12's version.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  windows:
    name: The zip for Windows
    runs-on: ubuntu-24.04
    container:
      image: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: tools/build-windows.sh build-windows
      - uses: actions/upload-artifact@v4
        with:
          name: clsweep-windows
          path: build-windows/*.zip
