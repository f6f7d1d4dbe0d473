#!/usr/bin/env bash
# Usage: build_openssl.sh SOURCE PREFIX JOBS
# Builds a static OpenSSL for Windows into PREFIX, unless it is there already.
set -euo pipefail

source=$(realpath "$1") prefix=$(realpath -m "$2") jobs=$3
[[ ! -f $prefix/lib/pkgconfig/openssl.pc ]] || exit 0

# A TLS 1.2 or 1.3 client needs none of these. With no config file and no module, nothing on a player's disk alters it.
without=(
    aria async autoload-config bf blake2 camellia cast cmac cmp cms comp ct deprecated des dgram dh dsa dso dtls ec2m
    engine gost idea legacy makedepend md4 mdc2 module nextprotoneg ocb ocsp psk rc2 rc4 rmd160 scrypt seed shared
    siphash siv sm2 sm3 sm4 sock srp srtp tests ts ui-console whirlpool
)
work=$prefix/building
echo "==> Building OpenSSL for Windows. Its log is $work/log" >&2
rm -rf "$work"
mkdir -p "$work"
(
    cd "$work"
    CC=gcc-posix CFLAGS=-O1 perl "$source/Configure" mingw64 --cross-compile-prefix=x86_64-w64-mingw32- \
        --prefix="$prefix" --libdir=lib "${without[@]/#/no-}"
    make -j "$jobs" build_libs
    make install_dev
) &>"$work/log"
rm -rf "$work"
