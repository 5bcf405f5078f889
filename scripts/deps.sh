#!/usr/bin/env bash
# Installs what is missing for a job.
#
#   deps.sh build    a C compiler and the headers that the window needs
#   deps.sh test     those, and the programs that the tests drive
#   deps.sh bench    those, and the peers that the benchmarks are compared with
#   deps.sh package  the build's, and what makes the apps for Windows and arm64, and the archives
#   deps.sh platforms  the test's and the package's, and what runs those apps here
set -euo pipefail

build=(gcc clang libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri libxcursor-dev libxrandr-dev libxinerama-dev
	libxi-dev libxxf86vm-dev libwayland-dev libxkbcommon-dev libasound2-dev)
test=(curl iproute2 nftables procps dbus avahi-daemon avahi-utils xvfb xauth xdotool imagemagick zbar-tools qemu-user chromium postgresql
	desktop-file-utils patch firefox-esr webkit2gtk-driver)
package=(zip perl)
if [[ $(uname -m) == x86_64 ]]; then package+=(gcc-mingw-w64-x86-64 binutils-aarch64-linux-gnu); fi
platforms=(wine wine64 unzip cage xwayland sway grim default-jdk-headless)
bench=(libenet-dev python3-zeroconf)

case ${1:-} in
build) wanted=("${build[@]}") ;;
test) wanted=("${build[@]}" "${test[@]}") ;;
package) wanted=("${build[@]}" "${package[@]}") ;;
platforms) wanted=("${build[@]}" "${test[@]}" "${package[@]}" "${platforms[@]}") ;;
bench) wanted=("${build[@]}" "${test[@]}" "${bench[@]}") ;;
*) echo "usage: deps.sh build|test|bench|package|platforms" >&2 && exit 2 ;;
esac

if [[ $(uname) == Darwin ]]; then
	if ! xcode-select -p >/dev/null 2>&1; then
		echo "Dark Cosmos needs Apple's command line tools. Run: xcode-select --install" >&2
		exit 1
	fi
	if [[ $1 != build ]] && ! command -v npm >/dev/null; then
		echo "The relay needs Node.js 18 or later. With Homebrew: brew install node" >&2
		exit 1
	fi
	[[ $1 != test ]] || echo "Tests that need Linux network namespaces, Xvfb or Avahi are skipped on macOS." >&2
	exit 0
fi
if ! command -v dpkg-query >/dev/null; then
	echo "This is not Debian. If the build fails, install your system's packages for: ${wanted[*]}" >&2
	exit 0
fi

missing=()
for name in "${wanted[@]}"; do
	[[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$name" 2>/dev/null) == *ii* ]] || missing+=("$name")
done
# Node often comes from elsewhere than Debian.
[[ $1 == build ]] || command -v npm >/dev/null || missing+=(nodejs npm)
((${#missing[@]})) || exit 0

root=()
if ((EUID != 0)); then
	command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2 && exit 1; }
	root=(sudo)
fi
echo "Installing ${missing[*]}" >&2
"${root[@]}" apt-get -o DPkg::Lock::Timeout=300 update -qq
"${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}"
