#include "server/net/security.hpp"

#include "protocol/admission/tokens.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/resolve.hpp"
#include "sdk/io/secret_files.hpp"

namespace tumble::server {
namespace {

Result<std::vector<std::string>> public_addresses_of(const ServerSettings& settings, const netcode::Address& bind) {
    std::vector<std::string> places = settings.public_addresses;
    for (const std::string& text : places) {
        if (const Result<HostAndPort> place = split_host_and_port(text, 0); !place)
            return tl::unexpected(place.error());
    }
    if (!places.empty()) return places;
    for (const netcode::Address& own : bind.ip == netcode::Address{}.ip ? local_addresses(0) : std::vector{bind}) {
        places.push_back(own.ip_text());
    }
    return places;
}

Result<TlsContext> tls_of(const ServerSettings& settings) {
    if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
        return fail("needs both a certificate and its key");
    }
    return settings.tls_key.empty() ? TlsContext{} : make_server_tls(settings.tls_certificate, settings.tls_key);
}

}  // namespace

Result<Security> load_security(const ServerSettings& settings) {
    const std::optional<netcode::Address> bind = netcode::Address::parse(settings.bind);
    if (!bind) return fail("bind: " + quote(settings.bind) + " is not an IP address");
    const bool keyed = !settings.key_file.empty();
    if (keyed && settings.open) return fail("open: a server with a key is not open; leave one of the two out");
    if (!keyed && !settings.open && !bind->is_loopback()) {
        return fail("bind: anyone who can reach " + settings.bind +
                    " could play; give it a --key-file, or add --open if that is what you want");
    }
    const auto keys = keyed ? load_keys(settings.key_file) : std::vector<netcode::Key>{};
    if (!keys) return fail("key_file: " + keys.error().message);
    const auto addresses = public_addresses_of(settings, *bind);
    if (!addresses) return fail("public_address: " + addresses.error().message);
    const Result<TlsContext> tls = tls_of(settings);
    if (!tls) return fail("tls: " + tls.error().message);
    return Proxies::parse(settings.proxies).map([&](const Proxies& proxies) {
        return Security{*keys, *addresses, {*tls, proxies}};
    });
}

}  // namespace tumble::server
