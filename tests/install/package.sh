#!/usr/bin/env bash
# package.sh DEB: installs, uses, reinstalls and purges the package, as root in ./dev install-test's throwaway Debian.
set -euxo pipefail
export DEBIAN_FRONTEND=noninteractive
deb=$1 config=/etc/tumble/server.toml key=/etc/tumble/tumble.key
cd /tmp

apt-get install -qy --no-install-recommends "$deb"
[[ $(stat -c %a $key) == 600 ]]
[[ $(ldconfig -p) == *libtumble.so.1* ]]

# With the unit's settings.
exec 3< <(TUMBLE_KEY_FILE=$key TUMBLE_DATA_DIR=/tmp/worlds exec tumble serve --config $config --port 0 --http-port 0 \
    --scene /usr/share/tumble/scenes/football.json)
server=$!
trap 'kill $server' EXIT
read -r -u 3 ready
[[ $ready =~ \"port\":([0-9]+) ]]
tumble-bots "127.0.0.1:${BASH_REMATCH[1]}" --key-file $key --bots 6 --seconds 5 --behaviour football
trap - EXIT
kill $server
wait $server

echo '# Mine.' >>$config
before=$(cat $config $key | sha256sum)
dpkg --install "$deb"
[[ $(cat $config $key | sha256sum) == "$before" ]]

# What it recommends is enough to link every library.
apt-get satisfy -qy --no-install-recommends "cmake, g++, make, $(dpkg-deb --field "$deb" Recommends)"
cmake -S consumer -B built -D 'USED=physics;client;capi;predict;server'
cmake --build built
built/physics

dpkg --purge tumble
[[ ! -e /etc/tumble && ! -e /usr/share/tumble ]]
