#!/usr/bin/env bash
# Fills dist/. Run it through "make package", which builds the tools and the browser app first.
set -euo pipefail
cd "$(dirname "$0")/.."
fyne=$1
version=$(sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)
dist=$PWD/dist
stage=$(mktemp -d)
# The linker takes the Windows icon from beside main.go.
icon=$PWD/icon_windows_amd64.syso
trap 'rm -rf "$stage" "$icon"' EXIT
rm -rf "$dist" && mkdir "$dist"
packaging/notices.sh >"$stage/NOTICES.txt"

# folder NAME starts a package, and sets $dir.
folder() {
	dir=$stage/$1
	mkdir "$dir"
	cp -R LICENSE "$stage/NOTICES.txt" README.md docs "$dir"
}

# pack tar.gz|zip finishes the package in $dir.
pack() {
	local name=${dir##*/}
	case $1 in
	zip) (cd "$stage" && zip -qry "$dist/$name.zip" "$name") ;;
	*) tar -C "$stage" -czf "$dist/$name.tar.gz" "$name" ;;
	esac
	echo "dist/$name.$1"
}

# cli OS ARCH builds the CLI into $dir.
cli() {
	CGO_ENABLED=0 GOOS=$1 GOARCH=${2%v7} GOARM=7 go build -trimpath -ldflags='-s -w' -o "$dir/" ./cmd/darkcosmos-cli
}

for target in linux-amd64 linux-arm64 linux-armv7 darwin-amd64 darwin-arm64 windows-amd64; do
	folder "darkcosmos-cli-$version-$target"
	cli "${target%-*}" "${target#*-}"
	if [[ $target == linux-* ]]; then cp -R deploy "$dir"; fi
	if [[ $target == windows-* ]]; then pack zip; else pack tar.gz; fi
done

arch=$(go env GOARCH)
folder "darkcosmos-$version-$(go env GOOS)-$arch"
cli "$(go env GOOS)" "$arch"
if [[ $(uname) == Darwin ]]; then
	go build -trimpath -ldflags='-s -w' -o "$stage/darkcosmos" .
	packaging/apple-app.sh "$fyne" "$dir" darwin "$stage/darkcosmos"
	pack zip
else
	go build -trimpath -ldflags='-s -w' -o "$dir/darkcosmos" .
	cp packaging/install.sh packaging/darkcosmos.desktop "$dir"
	cp assets/icon.png "$dir/darkcosmos.png"
	pack tar.gz

	folder "darkcosmos-$version-windows-amd64"
	convert assets/icon.png -define icon:auto-resize=256,48,32,16 "$stage/icon.ico"
	echo "GLFW_ICON ICON \"$stage/icon.ico\"" | x86_64-w64-mingw32-windres -O coff -o "$icon"
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc \
		go build -trimpath -ldflags='-s -w -H windowsgui' -o "$dir/darkcosmos.exe" .
	cli windows amd64
	cp packaging/register-link.cmd "$dir"
	pack zip
fi

folder "darkcosmos-$version-browser"
cp -R relay/dist/web relay/dist/worker.js "$dir"
sed 's#"src/worker.ts"#"worker.js", "no_bundle": true#; s#dist/web#web#' relay/wrangler.json >"$dir/wrangler.json"
pack tar.gz

cd "$dist"
shasum -a 256 -- * >"$stage/SHA256SUMS"
mv "$stage/SHA256SUMS" .
