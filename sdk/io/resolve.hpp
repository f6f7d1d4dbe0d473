#pragma once

#include <string_view>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/netcode/address.hpp"

namespace tumble {

struct HostAndPort {
    std::string host;  ///< A name or an IP address, without brackets.
    std::uint16_t port = 0;

    /// Empty if the host is a name.
    [[nodiscard]] std::optional<netcode::Address> address() const;
};

/// Reads "HOST", "HOST:PORT", "[IPv6]" or "[IPv6]:PORT", and looks nothing up.
Result<HostAndPort> split_host_and_port(std::string_view text, std::uint16_t fallback_port);

struct ResolvedHost {
    std::string name;                         ///< Without the port or brackets, as a certificate would have it.
    std::vector<netcode::Address> addresses;  ///< At least one. IPv4 comes first.
};

/// Reads "HOST", "HOST:PORT" or "[IPv6]:PORT". The call blocks while it looks up a host name.
Result<ResolvedHost> resolve(std::string_view text, std::uint16_t fallback_port);

/// Resolves each text, and returns all the addresses in order.
Result<std::vector<netcode::Address>> resolve_all(const std::vector<std::string>& texts, std::uint16_t fallback_port);

/// The address of each of this machine's network interfaces.
std::vector<netcode::Address> local_addresses(std::uint16_t port);

}  // namespace tumble
