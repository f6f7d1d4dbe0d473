#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace tumble::netcode {

/// An IP address and a port.
struct Address {
    enum class Family : std::uint8_t { V4 = 1, V6 = 2 };

    Family family = Family::V4;
    std::array<std::uint8_t, 16> ip{};  ///< In network order. IPv4 uses the first four bytes.
    std::uint16_t port = 0;

    bool operator==(const Address&) const = default;

    /// "127.0.0.1:7777" or "[::1]:7777"
    [[nodiscard]] std::string text() const;
};

/// Keyed at random for each process, so that peers cannot choose addresses that collide.
struct AddressHash {
    std::size_t operator()(const Address& address) const;
};

}  // namespace tumble::netcode
