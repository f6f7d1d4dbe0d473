#!/usr/bin/env bash
# run.sh BUILD NAME SECONDS runs one fuzzer, and prints its totals or its finding.
set -euo pipefail
folder=$1/fuzz/$2
# A stored world takes more bytes than a packet or a scene does.
[[ $2 == checkpoint || $2 == recording ]] && max_len=32768 || max_len=8192
if "$1/tests/fuzz/fuzz_$2" -max_total_time="$3" -max_len="$max_len" -timeout=60 -print_funcs=0 \
    -artifact_prefix="$folder/" "$folder/corpus" &>"$folder/log"; then
    echo "$2: nothing found. $(tail -n 1 "$folder/log")"
else
    tail -n 60 "$folder/log"
    exit 1
fi
