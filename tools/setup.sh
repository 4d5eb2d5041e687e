# shellcheck shell=bash disable=SC2034  # the scripts that source this file use its variables
# What run.sh, test.sh and .ci/run share: getting the dependencies, and building.
# It prints to stderr only, so that stdout holds nothing but results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$root/build
conda_build_dir=$root/build-conda
# The distribution's packages belong to its own Python, which pyenv or a venv may hide.
python=/usr/bin/python3

# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
die() {
  say "$@"
  exit 2
}
have() { command -v "$1" >/dev/null; }

# Prints those of the named packages that are not installed: all of them where there is no dpkg.
missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || echo "$package"
  done
}

apt_offers() { [[ -n $(apt-cache madison "$1" 2>/dev/null) ]]; }
# Debian 13 has no package of Oclgrind, and clsweep works without it. Lists without PoCL are empty or broken.
apt_lacks_oclgrind() { apt_offers pocl-opencl-icd && ! apt_offers oclgrind; }

# sudo asks for a password only where someone can type it.
can_use_apt() {
  have apt-get || return 1
  ((EUID == 0)) && return 0
  have sudo || return 1
  sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }
}

install_with_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "installing them with apt-get"
  # One unreachable third-party source should not stop the rest.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists as they are"
  local package wanted=()
  for package in "$@"; do
    if [[ $package == oclgrind ]] && apt_lacks_oclgrind; then
      say "apt has no oclgrind here, so \`clsweep tune\` will not audit its winner"
    else
      wanted+=("$package")
    fi
  done
  "${apt[@]}" install -y --no-install-recommends "${wanted[@]}" >&2 ||
    die "apt-get could not install ${wanted[*]}; fix what it reports, or set CLSWEEP_SETUP=conda"
}

conda_tool() {
  # conda and mamba are often shell functions, which a script does not inherit; they export these variables.
  local tool
  for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    type -P "$tool" && return
  done
  return 1
}

# conda_environment FILE FOLDER: makes FOLDER the environment that FILE describes, unless it is already.
conda_environment() {
  local file=$1 prefix=$2 tool
  cmp -s "$file" "$prefix/made-from.yml" && return
  tool=$(conda_tool) || die "${file#"$root"/} needs micromamba, mamba or conda; install one of them"
  say "installing ${file#"$root"/} from conda-forge into $prefix with ${tool##*/}"
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create --prefix "$prefix" --file "$file" >&2 ||
    die "${tool##*/} could not create the environment; fix what it reports and try again"
  cp "$file" "$prefix/made-from.yml"
}

use_conda() {
  build_dir=$conda_build_dir
  local prefix=$build_dir/env
  conda_environment "$root/environment.yml" "$prefix"
  python=$prefix/bin/python3
  # Not activated, since that would add conda's compiler flags to those that the hosts are measured with.
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CXX=$prefix/bin/c++
}

# Whether the compiler and the libraries are here, however they were installed.
can_configure() { have cmake && cmake -S "$root" -B "$build_dir" >/dev/null 2>&1; }

# provide PACKAGE...: gets these Debian packages, or conda-forge's environment in their place.
provide() {
  case ${CLSWEEP_SETUP:-auto} in
    auto) ;;
    conda) use_conda && return ;;
    none) return ;;
    *) die "CLSWEEP_SETUP is '$CLSWEEP_SETUP'; choose from auto, conda, none" ;;
  esac

  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  [[ ${missing[*]} == oclgrind ]] && apt_lacks_oclgrind && return 0
  if [[ -e $conda_build_dir/env/made-from.yml ]]; then
    use_conda
    return
  fi

  have apt-get && say "missing packages: ${missing[*]}"
  if can_use_apt; then
    install_with_apt "${missing[@]}"
  elif conda_tool >/dev/null; then
    use_conda
  elif can_configure; then
    say "there is no way to install packages here; going on with what is installed"
  else
    die "cannot install without apt and root; install micromamba, mamba or conda," \
      "or have these Debian packages or their equivalents installed: ${missing[*]}"
  fi
}

# One job a core, but no more than one a GiB of free memory: small boards run out of memory first.
job_count() {
  local cores gib
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  gib=$(awk '/^MemAvailable:/ { print int($2 / 1048576) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gib < 1 ? 1 : gib < cores ? gib : cores))}"
}

# build TARGET [CMAKE_OPTION...]
build() {
  say "building in $build_dir"
  if ! cmake -S "$root" -B "$build_dir" --log-level=WARNING "${@:2}" >&2 ||
    ! cmake --build "$build_dir" --target "$1" --parallel "$(job_count)" >&2; then
    die "the build failed; fix what it reports, or delete $build_dir if it was made with other tools"
  fi
}
