#pragma once

#include "protocol/netcode/token.hpp"
#include "sdk/io/tls.hpp"
#include "server/session/proxies.hpp"
#include "server/session/server_settings.hpp"

namespace tumble::server {

/// How TCP and WebSocket connections are encrypted: by the server's own TLS, or by a trusted proxy's.
struct StreamSecurity {
    TlsContext tls;  ///< Null without a certificate.
    Proxies proxies;
};

/// The keys, addresses and certificate that a server's settings name, loaded and checked.
struct Security {
    std::vector<netcode::Key> keys;
    std::vector<std::string> public_addresses;  ///< Each is HOST or HOST:PORT. No name has been looked up yet.
    StreamSecurity streams;
};

/// Also fails if `bind` is not a loopback address, unless the server has a key or is declared open.
Result<Security> load_security(const ServerSettings& settings);

}  // namespace tumble::server
