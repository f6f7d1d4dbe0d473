// The members of netcode::Address that need the system's socket library, which the protocol's libraries do without.

#include "protocol/netcode/address.hpp"
#include "sdk/io/sockets.hpp"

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

}  // namespace tumble::netcode
