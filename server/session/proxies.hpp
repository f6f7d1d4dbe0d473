#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"
#include "protocol/netcode/address.hpp"

namespace tumble::server {

/// Stands for every client whose proxy gave no readable address. It is 0.0.0.0, which no real peer has.
inline constexpr netcode::Address unknown_client{};

/// The machines that are trusted to have ended a client's TLS, and to say where the client is.
class Proxies {
public:
    /// Each is an IP address, or a block such as "10.0.0.0/8". An error starts with `key`.
    static Result<Proxies> parse(const std::vector<std::string>& blocks, const std::string& key = "proxies");

    [[nodiscard]] bool contains(const netcode::Address& address) const;

    /// The client of an HTTP request from `peer`: the last entry in X-Forwarded-For that a declared proxy vouches
    /// for. What comes before that is the client's own claim. If that entry cannot be read, it is `unknown_client`.
    [[nodiscard]] netcode::Address client_of(const netcode::Address& peer, std::string_view forwarded_for) const;

private:
    struct Block {
        netcode::Address base;
        unsigned bits = 0;
    };

    std::vector<Block> blocks_;
};

/// What a proxy sends first on TCP, in version 1 or 2 of HAProxy's PROXY protocol.
struct ProxyHeader {
    std::size_t size = 0;                    ///< 0: more bytes are needed.
    std::optional<netcode::Address> client;  ///< None: the proxy speaks for itself.
};

inline constexpr std::size_t max_proxy_header_size = 4096;

Result<ProxyHeader> read_proxy_header(Bytes start);

}  // namespace tumble::server
