# What ./dev and the project's other scripts share. They source this file.
# shellcheck shell=bash

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# start_server PROGRAM FLAG... runs `PROGRAM serve` on free ports, until stop_server or the end of the script. It sets
# server_pid, and from the ready line address, http_port and admin_secret. It fails if the server does not start.
# shellcheck disable=SC2034 # The caller reads them.
start_server() {
    local ready
    exec 3< <(exec "$1" serve --port 0 --http-port 0 "${@:2}")
    server_pid=$!
    read -r -u 3 ready && [[ $ready =~ \"port\":([0-9]+).*\"http_port\":([0-9]+) ]] || return 1
    address=127.0.0.1:${BASH_REMATCH[1]} http_port=${BASH_REMATCH[2]} admin_secret=
    [[ ! $ready =~ \"admin_secret\":\"([^\"]+) ]] || admin_secret=${BASH_REMATCH[1]}
}

# It fails unless the server was still running, and then ends cleanly.
stop_server() {
    local pid=$server_pid
    server_pid=
    kill "$pid" && wait "$pid"
}

# Sets `work` to a new folder, which is removed at the end of the script.
make_work_folder() { work=$(mktemp -d); }

clean_up() {
    [[ -z $server_pid ]] || stop_server 2>/dev/null || true
    [[ -z $work ]] || rm -rf "$work"
}

server_pid='' work=''
trap clean_up EXIT
