#!/usr/bin/env bash
# Cross-builds clsweep for 64-bit Windows on Debian, into a zip. What it compiles stays in OUT_DIR/work, so a
# second run is quick.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

[[ $# == 1 && $1 != -* ]] || die "usage: tools/build-windows.sh OUT_DIR"
[[ $(realpath -m "$1") != *[[:space:]]* ]] || die "hwloc does not build in a path with spaces; name another folder than '$1'"
mkdir -p "$1/work" || die "cannot write to '$1'; name another folder"
out=$(cd "$1" && pwd)
work=$out/work
libraries=$work/libraries
export CLSWEEP_WINDOWS_LIBRARIES=$libraries # for the toolchain file
cross=(--toolchain "$root/packaging/windows/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release)

install_tools() {
  local missing
  mapfile -t missing < <(missing_packages "${windows_packages[@]}")
  ((${#missing[@]})) || return 0
  say "missing packages: ${missing[*]}"
  can_use_apt || die "the cross build needs Debian, and root or sudo to install those packages"
  install_with_apt "${missing[@]}"
}

# fetch_sources PACKAGE...: from the system's own mirror, without a change to its apt settings.
fetch_sources() {
  local state=$work/apt release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$state/lists/partial" "$work/sources"
  # shellcheck disable=SC2016  # apt fills these in
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    grep -E " $release (main|universe)$" | sort -u >"$state/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
  "${apt[@]}" update
  (cd "$work/sources" && "${apt[@]}" source "$@")
}

# build_library PACKAGE CMAKE_OPTION...
build_library() {
  local source=("$work/sources/$1"-*/)
  cmake -S "${source[0]}" -B "$work/$1" "${cross[@]}" --install-prefix "$libraries" -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  cmake --build "$work/$1" --target install --parallel "$(job_count)"
  add_notice "$1" "${source[0]}debian/copyright"
}

# Its CMake files are for Microsoft's compiler.
build_hwloc() (
  cd "$work"/sources/hwloc-*/
  ./configure --host=x86_64-w64-mingw32 CC=x86_64-w64-mingw32-gcc-posix --prefix="$libraries" \
    --enable-static --disable-{shared,io,libxml2,cairo}
  make -C hwloc -j "$(job_count)" install
  make -C include install
  add_notice hwloc debian/copyright
)

# add_notice NAME COPYRIGHT_FILE: with the licences that it cites.
add_notice() {
  local cited
  mapfile -t cited < <(grep -oE '/usr/share/common-licenses/[[:alnum:].+-]*[[:alnum:]]' "$2" | sort -u)
  mkdir -p "$libraries/notices/$1"
  cp "$2" "$libraries/notices/$1/copyright.txt"
  for file in "${cited[@]}"; do [[ ! -f $file ]] || cp "$file" "$libraries/notices/$1/${file##*/}.txt"; done
}

build_libraries() {
  fetch_sources benchmark fmtlib hwloc libpng1.6 libuv1
  build_library benchmark -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF -DHAVE_STD_REGEX=ON \
    -DGIT_VERSION=0.0.0 # which stands for the version in its own files
  build_library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
  build_hwloc
  build_library libpng1.6 -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
  build_library libuv1 -DBUILD_TESTING=OFF

  # These are the same for every system. /usr/include itself would bring Linux's C library.
  mkdir -p "$libraries/share/cmake"
  cp -rL /usr/include/{CL,CLI,eigen3,nlohmann,utf8cpp} "$libraries/include"
  cp -rL /usr/share/cmake/{CLI11,nlohmann_json} "$libraries/share/cmake"
  cp -rL /usr/share/eigen3 "$libraries/share"
  for package in libcli11-dev libeigen3-dev libutfcpp-dev nlohmann-json3-dev opencl-c-headers opencl-clhpp-headers \
    libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base; do
    add_notice "$package" "/usr/share/doc/$package/copyright"
  done
}

build_program() {
  cmake -S "$root" -B "$work/clsweep" "${cross[@]}" "-DCLSWEEP_NOTICES=$libraries/notices"
  cmake --build "$work/clsweep" --parallel "$(job_count)"
  cpack --config "$work/clsweep/CPackConfig.cmake" -B "$work/package"
}

# step WHAT FUNCTION: shows what the function printed only if it fails.
step() {
  say "$1"
  "$2" >"$work/$2.log" 2>&1 &
  wait $! || { tail -n 40 "$work/$2.log" >&2 && die "$1 failed; all of its output is in $work/$2.log"; }
}

install_tools
if ! cmp -s "$0" "$libraries/made-by.sh"; then
  step "building the libraries" build_libraries
  cp "$0" "$libraries/made-by.sh"
fi
rm -rf "$work/package"
step "building clsweep" build_program
zip=("$work"/package/*.zip)
mv "${zip[0]}" "$out"
echo "$out/${zip[0]##*/}"
