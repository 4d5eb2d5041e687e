#!/usr/bin/env bash
# Installs what is missing, builds clsweep and runs the main job.
# Usage: ./run.sh [options of `clsweep run`], such as ./run.sh --quick
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/tools/setup.sh"

provide "${run_packages[@]}"
build clsweep
say "running $build_dir/clsweep run $*"
exec "$build_dir/clsweep" run "$@"
