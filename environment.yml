# All that clsweep needs, without root. run.sh and test.sh create it in build-conda/env where they need it.
name: clsweep
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - binutils  # CMake does not find the compiler's own, whose names have a prefix
  - cmake >=3.22
  - make
  - benchmark >=1.7
  - cli11 >=2.1
  - eigen >=3.4
  - fmt >=9
  - libhwloc
  - libpng
  - libuv
  - utfcpp
  - zlib  # CMake looks for it with libpng
  - nlohmann_json >=3.11
  - clhpp
  - opencl-headers
  - ocl-icd
  - ocl-icd-system  # shows the system's drivers too, and so the GPU
  - pocl-cpu
  # table, report, compare and fleet
  - python >=3.11
  - charset-normalizer >=3
  - jinja2
  - matplotlib-base
  - scipy
  # pip install
  - patchelf
  - pip
  # tests
  - groff
  - gtest
  - jsonschema
  - markdown-it-py
  - pandas
  - pytest
  - pytest-xdist
  - selenium
