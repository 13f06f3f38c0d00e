#!/usr/bin/env bash
# Checks all code, tests too. With --fix it only rewrites the format. Run it through ./dev lint or ./dev format.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

tracked() {
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -e $file ]] || echo "$file"
    done
}
mapfile -t sources < <(tracked '*.cpp' '*.h' '*.cl')
mapfile -t scripts < <(tracked dev .ci/run '*.sh' 'installer/debian/p*')

if [[ ${1:-} == --fix ]]; then
    clang-format-19 -i "${sources[@]}"
    ruff format --quiet .
    exit
fi

clang-format-19 --dry-run --Werror "${sources[@]}"
shellcheck --external-sources "${scripts[@]}"
ruff format --check --quiet .
ruff check --quiet .
mypy --strict --cache-dir build/mypy tools installer
python3 tools/check_layers.py
python3 tools/tidy.py build
echo "Format and lint are clean."
