#!/usr/bin/env bash
# Prints the licences of Go and of every module that is compiled into a package.
# It fails if a module has none, since nothing then allows us to pass that module on.
set -euo pipefail
cd "$(dirname "$0")/.."
module='{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}'
licence=(-name 'LICEN[CS]E*' -o -name 'COPYING*')

echo "Dark Cosmos is built with the following, each under its own licence."
{
	for target in linux/amd64 darwin/arm64 windows/amd64; do
		CGO_ENABLED=1 GOOS=${target%/*} GOARCH=${target#*/} go list -deps -f "$module" . ./cmd/darkcosmos-cli
	done
	GOOS=js GOARCH=wasm go list -deps -f "$module" .
	echo "Go $(go env GOROOT)"
} | sort -u | while read -r name dir; do
	# Some installations of Go keep its licence outside GOROOT.
	if [[ $name != Go && -z $(find "$dir" -maxdepth 1 -type f -size +0 \( "${licence[@]}" \)) ]]; then
		echo "The module $name has no licence file, so it cannot be packaged. Replace it, or whatever imports it." >&2
		exit 1
	fi
	printf '\n======== %s\n' "$name"
	(cd "$dir" && find . \( -name testdata -o -name cmd -o -name vendor \) -prune -o \
		-type f \( "${licence[@]}" -o -name 'NOTICE*' \) -print | sort | while read -r file; do
		printf '\n-------- %s\n\n' "${file#./}"
		cat "$file"
	done)
done
