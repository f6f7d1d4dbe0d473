#pragma once

#include "protocol/netcode/token.hpp"
#include "sdk/io/tls.hpp"
#include "server/session/proxies.hpp"
#include "server/session/server_settings.hpp"

namespace tumble::server {

/// How streams are kept secret: by our own TLS, or by a proxy's.
struct StreamSecurity {
    TlsContext tls;  ///< Null without a certificate.
    Proxies proxies;
};

/// What a server's settings name, read from its files and checked.
struct Security {
    std::vector<netcode::Key> keys;
    std::vector<netcode::Address> public_addresses;  ///< Port 0 stands for the one that the server gets.
    StreamSecurity streams;
};

/// Also refuses any but a loopback address, unless the server has a key or is declared open.
Result<Security> load_security(const ServerSettings& settings);

}  // namespace tumble::server
