#pragma once

#include <deque>
#include <map>

#include "tumble/protocol/netcode/token.hpp"

namespace tumble::netcode {

/// The tokens seen lately, so that each serves one address and one connection. A second connection would start its
/// sequence again under the same keys, and so repeat nonces.
class TokenHistory {
public:
    using Mac = std::array<std::uint8_t, mac_size>;

    /// Past `capacity`, the oldest token is forgotten.
    explicit TokenHistory(std::size_t capacity) : capacity_(capacity) {}

    static Mac mac_of(const SealedToken& token);

    /// Whether `from` may start a handshake with this token, which is then reserved for it.
    bool claim(const Mac& token, const Address& from);

    /// The token has made its connection.
    void spend(const Mac& token);

private:
    std::size_t capacity_;
    std::map<Mac, std::optional<Address>> claims_;  ///< No address: spent.
    std::deque<Mac> order_;
};

}  // namespace tumble::netcode
