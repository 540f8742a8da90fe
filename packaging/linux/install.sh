#!/bin/sh
# Puts the GC Studio in this folder on your menu and your PATH. With --remove, takes it off again.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/gc-studio
entry=$data/applications/gc-studio.desktop
icon=$data/icons/hicolor/scalable/apps/gc-studio.svg

case ${1:-} in
"") ;;
--remove)
    rm -f "$link" "$entry" "$icon"
    echo "GC Studio is off the menu, and you can delete $here. Your templates and documents are kept."
    exit
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

mkdir -p "$(dirname "$link")" "$(dirname "$entry")" "$(dirname "$icon")"
ln -sf "$here/gc-studio" "$link"
cp "$here/gc-studio.svg" "$icon"
{
    grep -v '^Exec=' "$here/gc-studio.desktop"
    printf 'Exec="%s"\n' "$link"
} >"$entry"
echo "GC Studio is on the menu. It runs from $here, so leave that folder where it is."
