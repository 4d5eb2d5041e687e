#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/tools/setup.sh"
cd "$root"

suites=(tests/scripts tests/e2e)
packages=("${test_packages[@]}")
whole=$(($# == 0))
case ${1:-} in
  -h | --help)
    cat <<'END'
Installs what is missing, builds clsweep and tests it.

  ./test.sh                         the unit tests, then tests/scripts and tests/e2e
  ./test.sh PYTEST_ARG...           a part of the last two, such as -k install
  ./test.sh --slow [PYTEST_ARG...]  tests/slow, which needs root and a conda tool; without
                                    arguments, also the tests of tests/e2e that are marked slow
END
    exit
    ;;
  --slow)
    shift
    suites=(tests/slow)
    packages=("${slow_test_packages[@]}")
    ;;
esac

provide "${packages[@]}"
options=(-o "testpaths=${suites[*]}")
unobtainable=
apt_lacks_oclgrind && unobtainable=oclgrind
if [[ $build_dir == "$conda_build_dir" ]]; then
  unobtainable=any
  # The tests expect one PoCL, and the environment shows the system's drivers beside its own.
  export OCL_ICD_VENDORS=$build_dir/env/etc/OpenCL/vendors/pocl.icd
fi
export CLSWEEP_TEST_MAY_LACK=${CLSWEEP_TEST_MAY_LACK-$unobtainable}
if [[ $CLSWEEP_TEST_MAY_LACK ]]; then
  say "not every tool that the tests use can be installed here; tests that miss one are skipped, and listed"
  options+=(-rfEs)
fi
build all -DCLSWEEP_TESTS=ON

status=0
if ((whole)); then
  ctest --test-dir "$build_dir" --output-on-failure --no-tests=error --parallel "$(job_count)" || status=$?
fi
# A snap cannot read the pages that tests write under /tmp.
[[ -e /snap/bin/chromium ]] && options+=(--basetemp "$build_dir/pytest")
CLSWEEP_TEST_CACHE=$(mktemp -d)
trap 'rm -rf "$CLSWEEP_TEST_CACHE"' EXIT
export CLSWEEP=$build_dir/clsweep CLSWEEP_TEST_CACHE
pytest() { "$python" -m pytest "${options[@]}" "$@" || status=$?; }

if ((whole)); then
  # Many tests wait for a timeout or a signal, so one more than the cores keeps them all at work.
  pytest -m "not alone and not slow" --numprocesses $(($(job_count) + 1))
  pytest -m "alone and not slow"
else
  pytest "$@"
  (($#)) || pytest -m slow tests/e2e
fi
exit "$status"
