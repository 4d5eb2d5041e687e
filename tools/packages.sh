# shellcheck shell=bash disable=SC2034  # the scripts that source this file use the lists
# The packages of Debian 12 and 13 and Ubuntu 24.04 that each job needs. environment.yml is conda-forge's list.

run_packages=(
  g++ make cmake patchelf python3
  libbenchmark-dev libcli11-dev libeigen3-dev libfmt-dev libhwloc-dev libpng-dev libutfcpp-dev libuv1-dev nlohmann-json3-dev
  opencl-clhpp-headers ocl-icd-opencl-dev pocl-opencl-icd oclgrind
)

test_packages=(
  "${run_packages[@]}"
  git libgtest-dev libbenchmark-tools
  python3-pytest python3-pytest-xdist python3-jsonschema python3-numpy python3-scipy python3-matplotlib python3-jinja2
  python3-charset-normalizer python3-markdown-it python3-selenium python3-pandas
  texlive-latex-base poppler-utils groff-base locales
)
# Ubuntu has Chromium only as a snap, so any other chromedriver is preferred.
if ! command -v chromedriver >/dev/null; then
  if grep -qsx 'ID=ubuntu' /etc/os-release; then
    test_packages+=(chromium-chromedriver)
  else
    test_packages+=(chromium chromium-driver)
  fi
fi

windows_packages=(
  make cmake dpkg-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev
  libcli11-dev libeigen3-dev libutfcpp-dev nlohmann-json3-dev opencl-clhpp-headers
)

slow_test_packages=(
  "${test_packages[@]}" "${windows_packages[@]}" wine wine64 clang-tidy
  time iproute2 munge slurmctld slurmd slurm-client
  python3-venv debootstrap dpkg-dev file clang libclang-rt-dev libomp-dev
  qemu-user g++-aarch64-linux-gnu g++-arm-linux-gnueabihf
)

ci_early_packages=(
  "${run_packages[@]}"
  git libgtest-dev clang libclang-rt-dev libomp-dev clang-format clang-tidy shellcheck python3-venv
)
ci_packages=("${test_packages[@]}" "${ci_early_packages[@]}")
