#!/usr/bin/env bash
# Runs every fuzz target for a time, one core each and two at once. A find is left in the package's testdata/fuzz.
#
#   fuzz.sh TIME [PATTERN]
set -euo pipefail
cd "$(dirname "$0")/.."
export time=$1

git grep -oE '^func Fuzz\w+' -- '*_test.go' | sed -E 's#/[^/]+:func # #' | grep -E "${2:-.}" | xargs -P 2 -L 1 bash -c '
	out=$(go test "./$0" -run "^$" -fuzz "^$1\$" -fuzztime "$time" -fuzzminimizetime 2s -parallel 1 2>&1) || { echo "$out"; exit 1; }
	echo "$0 $1: $(grep -o "execs: [0-9]*" <<<"$out" | tail -n 1)"'
