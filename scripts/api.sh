#!/usr/bin/env bash
# Fails if the exported Go API breaks programs written against the last release, whose API is in test/api.
# "freeze" puts this tree's API there instead. Run it through "make api" or "make api-freeze".
#
#   api.sh APIDIFF [freeze]
set -euo pipefail
cd "$(dirname "$0")/.."
apidiff=$1
module=$(go list -m)
# With the ci tag app needs no OpenGL.
GOFLAGS="$(go env GOFLAGS) -tags=ci"
export GOFLAGS

if [[ ${2:-} == freeze ]]; then
	packages=$(go list -f '{{if ne .Name "main"}}{{.ImportPath}}{{end}}' ./... | grep -vE '/(internal|test|examples)(/|$)')
	for package in $packages; do
		file=test/api/${package#"$module"/}.export
		mkdir -p "$(dirname "$file")"
		# -trimpath keeps this machine's paths out of the file.
		GOFLAGS="$GOFLAGS -trimpath" "$apidiff" -w "$file" "$package"
	done
	exit
fi

files=$(find test/api -name '*.export' | sort)
status=0
for file in ${files:?test/api holds no API}; do
	package=${file#test/api/}
	package=$module/${package%.export}
	# apidiff succeeds whatever it finds.
	changes=$("$apidiff" -incompatible "$file" "$package")
	# Programs use the protocol's version by its name, and devices of two versions refuse each other in plain words.
	[[ $package != */lobby ]] || changes=$(sed '/^- Protocol: value changed/d' <<<"$changes")
	if [[ $changes ]]; then
		printf '%s breaks programs written against the release:\n%s\n' "$package" "$changes" >&2
		status=1
	fi
done
exit $status
