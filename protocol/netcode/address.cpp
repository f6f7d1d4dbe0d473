#include "protocol/netcode/address.hpp"

#include <sodium.h>

#include "protocol/channel/bytes.hpp"
#include "protocol/netcode/token.hpp"

namespace tumble::netcode {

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
