#include "protocol/netcode/address.hpp"

#include <arpa/inet.h>
#include <sodium.h>

#include "protocol/channel/bytes.hpp"
#include "protocol/netcode/token.hpp"

namespace tumble::netcode {

std::string Address::ip_text() const {
    std::array<char, INET6_ADDRSTRLEN> digits{};
    inet_ntop(family == Family::V4 ? AF_INET : AF_INET6, ip.data(), digits.data(), digits.size());
    return digits.data();
}

std::string Address::text() const {
    const std::string host = ip_text();
    return (family == Family::V4 ? host : '[' + host + ']') + ':' + std::to_string(port);
}

std::optional<Address> Address::parse(const std::string& digits) {
    Address address{digits.find(':') == digits.npos ? Family::V4 : Family::V6};
    if (inet_pton(address.family == Family::V4 ? AF_INET : AF_INET6, digits.c_str(), address.ip.data()) != 1) return {};
    return address;
}

Address Address::prefix(unsigned count) const {
    Address kept{family, ip};
    for (std::uint8_t& byte : kept.ip) {
        const unsigned here = std::min(count, 8U);
        byte &= static_cast<std::uint8_t>(0xFF00 >> here);
        count -= here;
    }
    return kept;
}

Address Address::unmapped() const {
    if (prefix(96) != Address{Family::V6, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}}) return *this;
    return {Family::V4, {ip[12], ip[13], ip[14], ip[15]}, port};
}

bool Address::is_loopback() const {
    const Address plain = unmapped();
    return plain.family == Family::V4 ? plain.ip[0] == 127 : prefix(127) == Address{Family::V6} && ip.back() == 1;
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
