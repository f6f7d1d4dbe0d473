#!/usr/bin/env bash
# Unpacks Debian sid's Godot and its libraries into FOLDER, and writes FOLDER/godot, which runs it.
# Debian 12 has no Godot 4. Nothing is installed: apt gets lists of its own and an empty status file.
set -euo pipefail

folder=$(realpath -m "${1:?Usage: fetch_godot.sh FOLDER}")
[[ ! -x $folder/godot ]] || exit 0
echo "==> Unpacking Godot from Debian sid into $folder" >&2

apt=$folder/apt
mkdir -p "$apt"/{lists/partial,cache/archives/partial,none} "$folder/root"
: >"$apt/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian sid main" >"$apt/sources.list"
private=(
    -qq -o "Dir::State::Lists=$apt/lists" -o "Dir::State::Status=$apt/status" -o "Dir::Cache=$apt/cache"
    -o "Dir::State::Extended_States=$apt/extended_states" -o "Dir::Etc::SourceList=$apt/sources.list"
    -o "Dir::Etc::SourceParts=$apt/none" -o Debug::NoLocking=true
)
apt-get "${private[@]}" update >&2
apt-get "${private[@]}" install --download-only --no-install-recommends --yes \
    godot libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2 >&2
for package in "$apt"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
rm -r "$apt"

cat >"$folder/godot" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$(readlink -f "$0")")/root
libraries=$(dirname "$root"/usr/lib/*-linux-gnu/libc.so.6)
export LIBGL_DRIVERS_PATH="$libraries/dri"
exec "$libraries"/ld-linux*.so.? --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
SCRIPT
chmod +x "$folder/godot"
