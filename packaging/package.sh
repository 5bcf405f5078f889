#!/usr/bin/env bash
# Fills dist/. Run it through "make package", which builds the tools and the browser app first.
#
#   package.sh FYNE [PART...]    The parts are cli, linux, arm64, darwin, windows and browser. Default: all that this system can make.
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

# window OS ARCH CC [LINKER] builds the window into $dir. The tag turns on Fyne's bridge to screen readers, on macOS and Windows.
window() {
	local flags="-s -w${4:+ -extld $4}"
	if [[ $1 == windows ]]; then flags+=' -H windowsgui'; fi
	CGO_ENABLED=1 GOOS=$1 GOARCH=$2 CC=$3 go build -trimpath -tags accessibility -ldflags="$flags" -o "$dir/" .
}

# linux ARCH CC
linux() {
	folder "darkcosmos-$version-linux-$1"
	cli linux "$1"
	window linux "$1" "$2"
	cp packaging/{install.sh,darkcosmos.desktop,darkcosmos-kiosk.service} "$dir"
	cp assets/icon.png "$dir/darkcosmos.png"
	pack tar.gz
}

part_cli() {
	for target in linux-amd64 linux-arm64 linux-armv7 darwin-amd64 darwin-arm64 windows-amd64; do
		folder "darkcosmos-cli-$version-$target"
		cli "${target%-*}" "${target#*-}"
		if [[ $target == linux-* ]]; then cp -R deploy "$dir"; fi
		if [[ $target == windows-* ]]; then pack zip; else pack tar.gz; fi
	done
}

part_linux() { linux "$(go env GOARCH)" "$(go env CC)"; }

part_arm64() {
	local root
	root=$(packaging/sysroot.sh arm64)
	PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig \
		linux arm64 "clang --target=aarch64-linux-gnu --sysroot=$root"
}

part_darwin() {
	folder "darkcosmos-$version-darwin-$(go env GOARCH)"
	cli darwin "$(go env GOARCH)"
	window darwin "$(go env GOARCH)" "$(go env CC)"
	mv "$dir/darkcosmos" "$stage"
	packaging/apple-app.sh "$fyne" "$dir" darwin "$stage/darkcosmos"
	pack zip
}

part_windows() {
	# clang reads the OpenGL binding in seconds, and mingw-w64 links. Fyne uses offsetof without its header.
	local compiler="clang --target=x86_64-w64-mingw32 -Doffsetof=__builtin_offsetof" tools=x86_64-w64-mingw32-
	if [[ $(go env GOOS) == windows ]]; then compiler=gcc tools=; fi
	folder "darkcosmos-$version-windows-amd64"
	echo 'GLFW_ICON ICON "packaging/icon.ico"' | "${tools}windres" -O coff -o "$icon"
	window windows amd64 "$compiler" "${tools}gcc"
	cli windows amd64
	cp packaging/register-link.cmd "$dir"
	pack zip
}

part_browser() {
	folder "darkcosmos-$version-browser"
	cp -R relay/dist/web relay/dist/worker.js "$dir"
	sed 's#"src/worker.ts"#"worker.js", "no_bundle": true#; s#dist/web#web#' relay/wrangler.json >"$dir/wrangler.json"
	pack tar.gz
}

parts=("${@:2}")
if ((${#parts[@]} == 0)); then
	parts=(cli "$(go env GOOS)" browser)
	if [[ $(go env GOOS)-$(go env GOARCH) == linux-amd64 ]]; then parts+=(arm64 windows); fi
fi
for part in "${parts[@]}"; do "part_$part"; done

cd "$dist"
shasum -a 256 -- * >"$stage/SHA256SUMS"
mv "$stage/SHA256SUMS" .
