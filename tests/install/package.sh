#!/usr/bin/env bash
# package.sh DEB: installs, uses, reinstalls and purges the package, as root in ./dev install-test's throwaway Debian.
set -euxo pipefail
export DEBIAN_FRONTEND=noninteractive
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/common.sh
source "$here/../../packaging/common.sh"
deb=$1 config=/etc/tumble/server.toml key=/etc/tumble/tumble.key
cd /tmp

apt-get install -qy --no-install-recommends "$deb"
[[ $(stat -c %a $key) == 600 ]]
[[ $(ldconfig -p) == *libtumble.so.1* ]]

"$here/play_rally.sh" /usr/bin / /viewer.js /predict.wasm /THIRD-PARTY-NOTICES.txt

# With the settings of the systemd unit.
TUMBLE_KEY_FILE=$key TUMBLE_DATA_DIR=/tmp/worlds start_server tumble --config $config \
    --scene /usr/share/tumble/scenes/football.json
tumble-bots "$address" --key-file $key --bots 6 --seconds 5 --behaviour football
stop_server

echo '# Mine.' >>$config
before=$(cat $config $key | sha256sum)
dpkg --install "$deb"
[[ $(cat $config $key | sha256sum) == "$before" ]]

# What it recommends is enough to link every library.
apt-get satisfy -qy --no-install-recommends "cmake, g++, make, $(dpkg-deb --field "$deb" Recommends)"
cmake -S "$here/consumer" -B built -D 'USED=physics;client;capi;predict;server'
cmake --build built
built/physics

dpkg --purge tumble
[[ ! -e /etc/tumble && ! -e /usr/share/tumble ]]
