#!/usr/bin/env bash
# Builds BUILD/tumble-godot.zip from the library in BUILD/lib, and tests it against the server in BUILD/bin.
set -euo pipefail

build=${1:?Usage: build_and_test.sh BUILD [SCREENSHOT_FOLDER]}
sdk=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
if [[ -z ${GODOT:-} ]]; then
    "$sdk/tools/fetch_godot.sh" "$sdk/../../.cache/godot"
    GODOT=$sdk/../../.cache/godot/godot
fi
python3 -B "$sdk/tools/build_addon.py" "$build/tumble-godot.zip" --godot "$GODOT" --linux "$build/lib/libtumble.so"
python3 -B "$sdk/tests/run_godot_tests.py" "$build/tumble-godot.zip" --godot "$GODOT" --tumble "$build/bin/tumble" \
    ${2:+--screenshots "$2"}
