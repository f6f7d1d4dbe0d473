#pragma once

#include <array>
#include <limits>
#include <optional>
#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"
#include "protocol/netcode/address.hpp"

/// The netcode 1.02 standard (STANDARD.md in mas-bandwidth/netcode), on libsodium.
namespace tumble::netcode {

using Key = std::array<std::uint8_t, 32>;
using UserData = std::array<std::uint8_t, 256>;

/// Seconds since 1970.
using UnixTime = std::uint64_t;

/// The expiry of a token that does not depend on any clock.
inline constexpr UnixTime never = std::numeric_limits<std::int64_t>::max();

inline constexpr std::array<char, 13> version_info{"NETCODE 1.02"};

/// "TUMBLE01" in ASCII, first letter in the highest byte.
inline constexpr std::uint64_t protocol_id = 0x5455'4D42'4C45'3031;

/// The all-zero key of an open server. Anyone can mint tokens with it, so there is no secrecy.
inline constexpr Key open_key{};

inline constexpr std::size_t max_servers = 32;
inline constexpr std::size_t mac_size = 16;
inline constexpr std::size_t connect_token_size = 2048;

void fill_random(std::span<std::uint8_t> bytes);

/// A random value from the system's secure generator.
template <class T>
T random() {
    T value;
    fill_random({reinterpret_cast<std::uint8_t*>(&value), sizeof value});
    return value;
}

/// Compares two secrets in constant time.
bool same_secret(Bytes a, Bytes b);

/// The part of a token that is both sealed inside it and shown to the client.
struct Terms {
    std::int32_t timeout_seconds = 10;  ///< A negative value means no timeout.
    std::vector<Address> servers;       ///< 1 to max_servers.
    Key client_to_server{};
    Key server_to_client{};
    bool operator==(const Terms&) const = default;
};

/// Terms with a new random pair of keys.
Terms fresh_terms(std::vector<Address> servers, Duration timeout);

/// What only the minter and the server can read.
struct PrivateToken {
    std::uint64_t client_id = 0;
    Terms terms;
    UserData user_data{};
    bool operator==(const PrivateToken&) const = default;
};

/// A private token as it travels in a connection request.
struct SealedToken {
    UnixTime expires = 0;
    std::array<std::uint8_t, 24> nonce{};
    std::array<std::uint8_t, 1024> data{};

    /// Empty if it was sealed with another key, was altered, or is malformed.
    [[nodiscard]] std::optional<PrivateToken> open(const Key& key) const;
};

/// What a client needs in order to connect.
struct ConnectToken {
    UnixTime created = 0;
    SealedToken sealed;
    Terms terms;

    /// Encodes the token in the standard's layout of connect_token_size bytes.
    [[nodiscard]] std::vector<std::uint8_t> write() const;
    static Result<ConnectToken> read(Bytes bytes);
};

ConnectToken mint(const PrivateToken& contents, const Key& key, UnixTime created, UnixTime expires);

/// A client's own token for a server that has no key. It never expires, so the two clocks need not agree.
ConnectToken mint_open(const Address& server, Duration timeout);

}  // namespace tumble::netcode
