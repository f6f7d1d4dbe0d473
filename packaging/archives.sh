#!/usr/bin/env bash
# Usage: archives.sh BUILD WINDOWS_BUILD OUTPUT ARCHIVE...
# Makes the archives for game developers, each with its third-party notices. `./dev sdk` first builds what they hold.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
# shellcheck source=packaging/common.sh
source "$root/packaging/common.sh"
build=$(realpath -m "$1") windows_build=$(realpath -m "$2") output=$(realpath -m "$3")
shift 3
version=$(sed -n 's/^project(Tumble VERSION \([^ ]*\).*/\1/p' "$root/CMakeLists.txt")
make_work_folder
notices=$work/THIRD-PARTY-NOTICES.txt

write_notices() { cmake -D "PRODUCTS=$1" -D "OUTPUT=$notices" -P "$root/packaging/notices.cmake"; }

# Each copies its library, without symbols, into a folder.
copy_linux() { strip --strip-unneeded "$build/lib/libtumble.so" -o "$1/libtumble.so.1"; }
copy_windows() { x86_64-w64-mingw32-strip "$windows_build/bin/tumble.dll" -o "$1/tumble.dll"; }

# start_c_sdk PRODUCT FOLDER makes what the C SDKs have in common.
start_c_sdk() {
    write_notices "$1"
    mkdir -p "$2"/{example,include,lib}
    cp "$notices" "$2"
    cp "$root/sdk/c/include/tumble.h" "$2/include"
    cp "$root/client-sample/example/striker.c" "$2/example"
}

make_linux() {
    local name
    name=tumble-c-$version-linux-$(uname -m)
    start_c_sdk linux "$name"
    copy_linux "$name/lib"
    ln -s libtumble.so.1 "$name/lib/libtumble.so"
    tar --owner 0 --group 0 -czf "$output/$name.tar.gz" "$name"
}

make_windows() {
    local name=tumble-c-$version-windows-x86_64
    start_c_sdk windows "$name"
    mkdir "$name/bin"
    copy_windows "$name/bin"
    cp "$windows_build/lib/tumble.lib" "$name/lib"
    cmake -E tar cf "$output/$name.zip" --format=zip "$name"
}

# The build has put the WebAssembly module and its notices into the package's folder.
make_npm() {
    [[ -f $root/sdk/typescript/dist/THIRD-PARTY-NOTICES.txt ]] || die "the build has left the npm package no notices"
    (cd "$root" && npm pack --silent --workspace tumble-client --pack-destination "$output") >/dev/null
}

both_libraries() {
    write_notices "linux;windows"
    copy_linux .
    copy_windows .
}

make_godot() {
    both_libraries
    python3 -B "$root/sdk/godot/tools/build_addon.py" "$output/tumble-godot-$version.zip" --godot "$GODOT" \
        --linux libtumble.so.1 --windows tumble.dll --notices "$notices"
}

make_csharp() {
    both_libraries
    python3 -B "$root/sdk/dotnet/pack.py" --linux libtumble.so.1 --windows tumble.dll --notices "$notices" \
        --output "$output" >/dev/null
}

[[ ${GODOT:-} != */* ]] || GODOT=$(realpath "$GODOT")
mkdir -p "$output"
cd "$work"
for archive; do
    say "Packing $archive"
    "make_$archive"
done
ls -1 "$output"/*
