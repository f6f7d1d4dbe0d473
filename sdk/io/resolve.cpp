#include "sdk/io/resolve.hpp"

#include <algorithm>
#include <cstring>

#ifdef _WIN32
#include <boost/system/system_category.hpp>
#else
#include <ifaddrs.h>
#endif

#include "protocol/message/text.hpp"
#include "sdk/io/sockets.hpp"

namespace tumble {
namespace {

using netcode::Address;

void add_address(const sockaddr* socket_address, std::uint16_t port, std::vector<Address>& list) {
    Address address{.port = port};
    if (socket_address != nullptr && socket_address->sa_family == AF_INET) {
        std::memcpy(address.ip.data(), &reinterpret_cast<const sockaddr_in*>(socket_address)->sin_addr, 4);
    } else if (socket_address != nullptr && socket_address->sa_family == AF_INET6) {
        address.family = Address::Family::V6;
        std::memcpy(address.ip.data(), &reinterpret_cast<const sockaddr_in6*>(socket_address)->sin6_addr, 16);
    } else {
        return;
    }
    if (std::ranges::count(list, address) == 0) list.push_back(address);
}

/// The caller frees the list.
Result<addrinfo*> look_up(const std::string& host) {
    addrinfo* found = nullptr;
#ifdef _WIN32
    static WSADATA winsock;
    static const int start_error = WSAStartup(MAKEWORD(2, 2), &winsock);
    const int error = start_error != 0 ? start_error : getaddrinfo(host.c_str(), nullptr, nullptr, &found);
    // Windows' gai_strerror is neither thread-safe nor in UTF-8.
    if (error != 0) return fail(boost::system::system_category().message(error));
#else
    if (const int error = getaddrinfo(host.c_str(), nullptr, nullptr, &found)) return fail(gai_strerror(error));
#endif
    return found;
}

}  // namespace

std::optional<Address> HostAndPort::address() const {
    std::optional<Address> parsed = Address::parse(host);
    if (parsed) parsed->port = port;
    return parsed;
}

Result<HostAndPort> split_host_and_port(std::string_view text, std::uint16_t fallback_port) {
    std::string_view host = text;
    std::uint16_t port = fallback_port;
    // A bare IPv6 address has several colons and no port.
    const std::size_t colon = text.rfind(':');
    if (colon != text.npos && (colon == text.find(':') || text[colon - 1] == ']')) {
        host = text.substr(0, colon);
        port = parse_number<std::uint16_t>(text.substr(colon + 1)).value_or(0);
        if (port == 0) {
            return fail(quote(text) + ": the port must be a number from 1 to 65535");
        }
    }
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    if (host.empty()) return fail(quote(text) + ": expected HOST:PORT");
    return HostAndPort{std::string(host), port};
}

Result<ResolvedHost> resolve(std::string_view text, std::uint16_t fallback_port) {
    const Result<HostAndPort> split = split_host_and_port(text, fallback_port);
    if (!split) return tl::unexpected(split.error());
    const auto& [host, port] = *split;

    ResolvedHost resolved{host};
    const Result<addrinfo*> found = look_up(host);
    if (!found) return fail("cannot find the host " + quote(host) + ": " + found.error().message);
    for (const addrinfo* entry = *found; entry != nullptr; entry = entry->ai_next) {
        add_address(entry->ai_addr, port, resolved.addresses);
    }
    freeaddrinfo(*found);
    std::ranges::stable_sort(resolved.addresses, {}, &Address::family);
    return resolved;
}

Result<std::vector<Address>> resolve_all(const std::vector<std::string>& texts, std::uint16_t fallback_port) {
    std::vector<Address> addresses;
    for (const std::string& text : texts) {
        const Result<ResolvedHost> host = resolve(text, fallback_port);
        if (!host) return tl::unexpected(host.error());
        addresses.insert(addresses.end(), host->addresses.begin(), host->addresses.end());
    }
    return addresses;
}

#ifndef _WIN32
std::vector<Address> local_addresses(std::uint16_t port) {
    std::vector<Address> addresses;
    ifaddrs* interfaces = nullptr;
    if (getifaddrs(&interfaces) != 0) return addresses;
    for (const ifaddrs* entry = interfaces; entry != nullptr; entry = entry->ifa_next) {
        add_address(entry->ifa_addr, port, addresses);
    }
    freeifaddrs(interfaces);
    return addresses;
}
#endif

}  // namespace tumble
