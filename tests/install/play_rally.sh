#!/usr/bin/env bash
# Usage: play_rally.sh BIN [PATH...]
# Has the programs in BIN serve and play the gallery's game rally, from an empty folder. The server must also serve each
# PATH over HTTP, such as the viewer's files. It needs only bash, so it runs wherever Tumble is installed.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../packaging/common.sh"
bin=$(realpath "$1")
# The server takes every TUMBLE_ variable for a setting.
unset "${!TUMBLE_@}"
make_work_folder
cd "$work"

start_server "$bin/tumble" --scene rally || die "the server did not start"
for path in /healthz "${@:2}"; do
    exec 4<>"/dev/tcp/127.0.0.1/$http_port"
    printf 'GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' "$path" >&4
    read -r _ status _ <&4
    exec 4>&-
    [[ $status == 200 ]] || die "GET $path gave $status"
done

report=$("$bin/tumble-bots" "$address" --behaviour rally --bots 4 --seconds 5 --json) || die "the bots failed: $report"
# Only a bot that drives a car has predictions to compare with the server's snapshots.
[[ $report =~ \"connected\":4, && $report =~ \"corrections\":[1-9] ]] || die "the bots did not play: $report"
stop_server || die "the server did not stop cleanly"
