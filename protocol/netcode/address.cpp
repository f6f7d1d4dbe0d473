#include "tumble/protocol/netcode/address.hpp"

#include <arpa/inet.h>
#include <sodium.h>

#include "tumble/protocol/channel/bytes.hpp"
#include "tumble/protocol/netcode/token.hpp"

namespace tumble::netcode {

std::string Address::text() const {
    std::array<char, INET6_ADDRSTRLEN> digits{};
    inet_ntop(family == Family::V4 ? AF_INET : AF_INET6, ip.data(), digits.data(), digits.size());
    const std::string host = digits.data();
    return (family == Family::V4 ? host : '[' + host + ']') + ':' + std::to_string(port);
}

std::size_t AddressHash::operator()(const Address& address) const {
    static const auto key = random<std::array<std::uint8_t, crypto_shorthash_KEYBYTES>>();
    std::array<std::uint8_t, sizeof address.ip + sizeof address.port> input;
    ByteWriter(input).put(address.ip, address.port);
    std::array<std::uint8_t, crypto_shorthash_BYTES> hash;
    crypto_shorthash(hash.data(), input.data(), input.size(), key.data());
    return static_cast<std::size_t>(std::bit_cast<std::uint64_t>(hash));
}

}  // namespace tumble::netcode
