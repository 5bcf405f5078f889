#!/usr/bin/env bash
# Puts a patched copy of Fyne into a folder, with a go.mod for "go build -modfile" that uses it.
#
#   patch-fyne.sh DIR
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
go mod download fyne.io/fyne/v2
rm -rf "$out/fyne"
cp -R "$(go list -m -f '{{.Dir}}' fyne.io/fyne/v2)" "$out/fyne"
chmod -R u+w "$out/fyne"
patch --silent --forward --fuzz=0 -p1 -d "$out/fyne" <packaging/android/fyne.patch
cp go.mod go.sum "$out"
go mod edit -replace "fyne.io/fyne/v2=$out/fyne" "$out/go.mod"
