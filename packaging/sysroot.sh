#!/usr/bin/env bash
# Unpacks Debian's libraries for another CPU into bin/, and prints that folder. The system's own packages stay as they are.
#
#   sysroot.sh ARCH [PACKAGE...]    Further packages go into a folder of their own.
set -euo pipefail
cd "$(dirname "$0")/.."
arch=$1
wanted=(libc6-dev "libgcc-$(gcc -dumpversion)-dev" libgles-dev libegl-dev libgl-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev
	libxxf86vm-dev libwayland-dev libxkbcommon-dev libasound2-dev "${@:2}")
root=$PWD/bin/sysroot-$arch-$(cksum <<<"${wanted[*]}" | cut -d' ' -f1)

if [[ ! -d $root ]]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/root" bin
	touch "$work/status"
	apt=(apt-get -qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)"
		-o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work" -o Debug::NoLocking=true)
	"${apt[@]}" update >&2
	"${apt[@]}" install -y --download-only --no-install-recommends "${wanted[@]}" >&2
	for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done
	# A link to an absolute path would lead out of the folder.
	find "$work/root" -type l -lname '/*' | while read -r link; do ln -sfnr "$work/root$(readlink "$link")" "$link"; done
	mv "$work/root" "$root"
fi
echo "$root"
