#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace tumble::netcode {

/// An IP address and a port.
struct Address {
    enum class Family : std::uint8_t { V4 = 1, V6 = 2 };

    Family family = Family::V4;
    std::array<std::uint8_t, 16> ip{};  ///< In network order. IPv4 uses the first four bytes.
    std::uint16_t port = 0;

    bool operator==(const Address&) const = default;

    // text(), ip_text() and parse() are defined in tumble::io, so the client's core must not call them.

    /// "127.0.0.1:7777" or "[::1]:7777"
    [[nodiscard]] std::string text() const;
    /// "127.0.0.1" or "::1"
    [[nodiscard]] std::string ip_text() const;

    /// Reads a bare IP address, such as "127.0.0.1" or "::1".
    static std::optional<Address> parse(const std::string& digits);

    [[nodiscard]] unsigned bits() const { return family == Family::V4 ? 32 : 128; }

    /// The first `count` bits of the IP address, with no port.
    [[nodiscard]] Address prefix(unsigned count) const;

    /// An IPv6 socket shows an IPv4 peer as ::ffff:a.b.c.d. This gives a.b.c.d, and any other address as it is.
    [[nodiscard]] Address unmapped() const;

    [[nodiscard]] bool is_loopback() const;
};

/// A hash with a random key for each process, so that peers cannot choose addresses that collide.
struct AddressHash {
    std::size_t operator()(const Address& address) const;
};

}  // namespace tumble::netcode
