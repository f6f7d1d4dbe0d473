#pragma once

#include <string_view>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/netcode/address.hpp"

namespace tumble {

struct ResolvedHost {
    std::string name;                         ///< Without the port or brackets, as a certificate would have it.
    std::vector<netcode::Address> addresses;  ///< At least one. IPv4 comes first.
};

/// Reads "HOST", "HOST:PORT" or "[IPv6]:PORT". It blocks to look up a name.
Result<ResolvedHost> resolve(std::string_view text, std::uint16_t usual_port);

/// The addresses of all of these, in order.
Result<std::vector<netcode::Address>> resolve_all(const std::vector<std::string>& texts, std::uint16_t usual_port);

/// The address of each of this machine's network interfaces.
std::vector<netcode::Address> local_addresses(std::uint16_t port);

}  // namespace tumble
