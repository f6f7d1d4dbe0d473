#pragma once

#include <algorithm>

#include <boost/asio/ip/address.hpp>

#include "protocol/netcode/address.hpp"

// Converts between netcode addresses and Asio's endpoints. Only code that owns sockets includes this.
namespace tumble::netcode {

template <class Endpoint>
Address to_address(const Endpoint& endpoint) {
    Address address{.port = endpoint.port()};
    if (const boost::asio::ip::address ip = endpoint.address(); ip.is_v4()) {
        std::ranges::copy(ip.to_v4().to_bytes(), address.ip.begin());
    } else {
        address.family = Address::Family::V6;
        address.ip = ip.to_v6().to_bytes();
    }
    return address;
}

template <class Endpoint>
Endpoint to_endpoint(const Address& address) {
    const auto& ip = address.ip;
    if (address.family == Address::Family::V6) return {boost::asio::ip::address_v6(ip), address.port};
    return {boost::asio::ip::address_v4({ip[0], ip[1], ip[2], ip[3]}), address.port};
}

}  // namespace tumble::netcode
