#pragma once

#include <deque>
#include <functional>
#include <map>
#include <queue>

#include "protocol/netcode/token.hpp"

namespace tumble::netcode {

/// The tokens that have been seen, so that each serves one address and one connection. A second connection would start
/// its sequence again under the same keys, and so repeat nonces.
///
/// A token is remembered until it expires. If there are too many, the one that expires first is forgotten, and every
/// token that expires no later is refused. Tokens that never expire are open or resume tokens, whose reuse gains
/// nothing or is refused elsewhere, so only the latest are remembered.
class TokenHistory {
public:
    using Mac = std::array<std::uint8_t, mac_size>;

    explicit TokenHistory(std::size_t expiring = 1 << 18, std::size_t lasting = 1 << 13)
        : max_expiring_(expiring), max_lasting_(lasting) {}

    static Mac mac_of(const SealedToken& token);

    /// Whether `from` may start a handshake with this token, which is then reserved for it.
    bool claim(const SealedToken& token, const Address& from, UnixTime now);

    /// Called when a token with an expiry is first claimed, so that it can be stored for a restarted server.
    std::function<void(const Mac&, UnixTime expires)> on_claim;
    /// Adds a token that was used before a restart, and marks it spent.
    void remember(const Mac& token, UnixTime expires, UnixTime now);

    /// Marks a token as used for a connection, so that it is refused from now on.
    void spend(const Mac& token);

    /// Whether the token is reserved for that address, and not yet spent.
    [[nodiscard]] bool reserved(const Mac& token, const Address& from) const;

private:
    using Expiry = std::pair<UnixTime, Mac>;

    void forget_surplus(UnixTime now);

    std::size_t max_expiring_;
    std::size_t max_lasting_;
    std::map<Mac, std::optional<Address>> claims_;  ///< The address is empty once the token is spent.
    std::priority_queue<Expiry, std::vector<Expiry>, std::greater<>> expiring_;
    std::deque<Mac> lasting_;
    UnixTime forgotten_ = 0;  ///< The latest expiry of a token that was forgotten.
};

}  // namespace tumble::netcode
