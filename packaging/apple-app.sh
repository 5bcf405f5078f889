#!/usr/bin/env bash
# Makes "DIR/Dark Cosmos.app" with the fyne tool, and adds the plist keys that the tool cannot.
#
#   apple-app.sh FYNE DIR darwin EXECUTABLE
#   apple-app.sh FYNE DIR ios CERTIFICATE PROFILE
set -euo pipefail
fyne=$1 out=$2 target=$3
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
cp "$root/FyneApp.toml" "$work"

case $target in
darwin)
	trap 'rm -rf "$work"' EXIT
	mkdir "$work/assets"
	cp "$root/assets/icon.png" "$work/assets"
	cp "$4" "$work/darkcosmos"
	cp "$root/main.go" "$work" # the tool wants Go code there, though it builds none
	(cd "$work" && "$fyne" package --os darwin --executable darkcosmos)
	app="$work/Dark Cosmos.app"
	plist=$app/Contents/Info.plist identity=-
	;;
ios)
	# The tool must build in the source, where it raises the build number.
	trap 'cp "$work/FyneApp.toml" "$root"; rm -rf "$work"' EXIT
	(cd "$root" && "$fyne" package --os ios --certificate "$4" --profile "$5" && mv ./*.app "$work/Dark Cosmos.app")
	app="$work/Dark Cosmos.app"
	plist=$app/Info.plist identity=$4
	plutil -convert xml1 "$plist"
	;;
esac

# The keys go at the end of the outermost dictionary, whose closing tag is the last.
last=$(grep -n '</dict>' "$plist" | tail -n 1 | cut -d: -f1)
{ head -n $((last - 1)) "$plist" && cat "$root/packaging/apple-keys.plist" && tail -n "+$last" "$plist"; } >"$work/plist"
cp "$work/plist" "$plist"
if [[ $(uname) == Darwin ]]; then
	codesign --force --sign "$identity" --preserve-metadata=entitlements "$app"
fi
mkdir -p "$out"
rm -rf "$out/Dark Cosmos.app"
mv "$app" "$out"
