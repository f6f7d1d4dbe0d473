#pragma once

#include "protocol/netcode/token_history.hpp"

namespace tumble::netcode {

/// Validates connect tokens for all of a server's transports.
class Gate {
public:
    struct Settings {
        std::vector<Key> keys;                  ///< The first seals resume tokens. With no key the server is open.
        std::vector<Address> public_addresses;  ///< With a key, a token must name one of them.
    };

    explicit Gate(Settings settings) : settings_(std::move(settings)) {}

    [[nodiscard]] bool is_open() const { return settings_.keys.empty(); }
    void set_public_addresses(std::vector<Address> addresses) { settings_.public_addresses = std::move(addresses); }

    /// The standard's checks of the expiry, the seal and the server's address.
    [[nodiscard]] Result<PrivateToken> unseal(const SealedToken& token, UnixTime now) const;

    /// Checks a whole token that came over a stream, and marks it used. UDP requests expose the sealed part to anyone
    /// on the path, so the client proves that it owns the token by also sending the keys that are sealed inside.
    Result<PrivateToken> redeem(Bytes whole_token, const Address& from, UnixTime now);

    /// A token for this server that never expires.
    [[nodiscard]] ConnectToken issue(std::uint64_t client_id, const UserData& user_data, Duration timeout) const;

    TokenHistory history;

private:
    [[nodiscard]] std::span<const Key> keys() const;

    Settings settings_;
};

}  // namespace tumble::netcode
