// Debian's luaconf.h includes this file, which its own build writes. The name goes only into paths of C modules.
#pragma once

#define DEB_HOST_MULTIARCH "wasm32-wasi"
