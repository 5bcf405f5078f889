#!/bin/sh
# Installs Dark Cosmos from the folder that this script is in, with its menu entry and link handler.
#
#   install.sh [PREFIX]    default: ~/.local. DESTDIR stages the files elsewhere.
set -eu
from=$(cd "$(dirname "$0")" && pwd)
prefix=${1:-$HOME/.local}
case $prefix in
/*) ;;
\~/*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac
to=${DESTDIR:-}$prefix

mkdir -p "$to/bin" "$to/share/applications" "$to/share/icons/hicolor/512x512/apps"
install -m 755 "$from/darkcosmos" "$from/darkcosmos-cli" "$to/bin"
install -m 644 "$from/darkcosmos.png" "$to/share/icons/hicolor/512x512/apps"
# The menu does not search a PATH that only the shell knows.
{
	grep -v '^Exec=' "$from/darkcosmos.desktop"
	printf 'Exec="%s/bin/darkcosmos" %%u\n' "$prefix"
} >"$to/share/applications/darkcosmos.desktop"
if [ -z "${DESTDIR:-}" ] && command -v update-desktop-database >/dev/null; then
	update-desktop-database "$to/share/applications"
fi
echo "Installed darkcosmos and darkcosmos-cli in $to/bin"
