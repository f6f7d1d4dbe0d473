#include "server/net/web_access.hpp"

#include <algorithm>

#include <boost/asio/ip/address.hpp>

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

bool is_listed(const std::vector<std::string>& list, const std::string& wanted) {
    return std::ranges::any_of(list,
                               [&](const std::string& item) { return item == "*" || lower_case(item) == wanted; });
}

/// The name in a Host header, in lower case, without the port or the brackets of an IPv6 address.
std::string name_in_host(std::string_view host) {
    return lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':')));
}

}  // namespace

Result<void> WebAccess::check_host(std::string_view host) const {
    if (!keyless) return {};
    const std::string name = name_in_host(host);
    boost::system::error_code not_an_address;
    boost::asio::ip::make_address(name, not_an_address);
    if (!not_an_address || name == "localhost" || name.ends_with(".localhost") || is_listed(hosts, name)) return {};
    return fail("Host: " + quote(name) + " is not a name of this server; use its IP address, or add it to web.hosts");
}

Result<void> WebAccess::check_origin(std::string_view origin, std::string_view host, bool encrypted) const {
    const std::string page = lower_case(origin);
    // An https page may arrive unencrypted through a proxy that ends TLS, but an http page never arrives encrypted.
    const bool same = page == "https://" + lower_case(host) || (!encrypted && page == "http://" + lower_case(host));
    if (page.empty() || same || is_listed(origins, page)) return {};
    return fail("Origin: pages from " + quote(origin) + " may not connect; add it to web.origins to allow them");
}

}  // namespace tumble::server
