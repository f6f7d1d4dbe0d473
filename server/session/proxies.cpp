#include "server/session/proxies.hpp"

#include <sstream>

#include "protocol/channel/bytes.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/resolve.hpp"

namespace tumble::server {
namespace {

using netcode::Address;

constexpr std::string_view proxy_text_signature = "PROXY ";
constexpr std::string_view proxy_binary_signature{"\r\n\r\n\0\r\nQUIT\n", 12};
constexpr std::size_t max_proxy_line = 107;

tl::unexpected<Error> bad_proxy_header() { return fail("a declared proxy must start with a PROXY protocol header"); }

std::uint16_t get_big_endian(ByteReader& reader) {
    const auto [high, low] = reader.get<std::array<std::uint8_t, 2>>();
    return static_cast<std::uint16_t>(high << 8 | low);
}

Result<ProxyHeader> read_proxy_line(std::string_view text) {
    const std::size_t end = text.substr(0, max_proxy_line).find("\r\n");
    if (end == text.npos) return text.size() < max_proxy_line ? Result<ProxyHeader>() : bad_proxy_header();
    std::istringstream words{std::string(text.substr(proxy_text_signature.size(), end - proxy_text_signature.size()))};
    std::string family;
    std::string source;
    std::string destination;
    std::uint16_t port = 0;
    words >> family >> source >> destination >> port;
    if (family == "UNKNOWN") return ProxyHeader{end + 2};
    std::optional<Address> client = Address::parse(source);
    if (!words || !client || (family != "TCP4" && family != "TCP6")) return bad_proxy_header();
    client->port = port;
    return ProxyHeader{end + 2, client};
}

Result<ProxyHeader> read_proxy_block(Bytes start) {
    constexpr std::uint8_t local = 0x20;
    constexpr std::uint8_t proxied = 0x21;
    constexpr std::uint8_t tcp4 = 0x11;
    constexpr std::uint8_t tcp6 = 0x21;
    ByteReader reader(start.subspan(proxy_binary_signature.size()));
    const auto [command, family] = reader.get<std::array<std::uint8_t, 2>>();
    const std::size_t length = get_big_endian(reader);
    if (!reader.ok()) return ProxyHeader{};
    const std::size_t size = start.size() - reader.rest().size() + length;
    if ((command != local && command != proxied) || size > max_proxy_header_size) return bad_proxy_header();
    ByteReader body(reader.take(length));
    if (!reader.ok()) return ProxyHeader{};
    if (command == local || (family != tcp4 && family != tcp6)) return ProxyHeader{size};

    Address client{family == tcp4 ? Address::Family::V4 : Address::Family::V6};
    std::ranges::copy(body.take(client.bits() / 8), client.ip.begin());
    body.take(client.bits() / 8);
    client.port = get_big_endian(body);
    return body.ok() ? Result<ProxyHeader>({size, client}) : bad_proxy_header();
}

/// Reads one entry of X-Forwarded-For: an IP address, which may have brackets, a port and spaces around it.
std::optional<Address> read_forwarded_entry(std::string_view entry) {
    constexpr std::string_view spaces = " \t";
    entry = entry.substr(0, entry.find_last_not_of(spaces) + 1);
    entry.remove_prefix(std::min(entry.find_first_not_of(spaces), entry.size()));
    const Result<HostAndPort> split = split_host_and_port(entry, 0);
    return split ? split->address() : std::nullopt;
}

}  // namespace

Result<Proxies> Proxies::parse(const std::vector<std::string>& blocks, const std::string& key) {
    Proxies proxies;
    for (const std::string& text : blocks) {
        const std::size_t slash = text.find('/');
        const std::optional<Address> base = Address::parse(text.substr(0, slash));
        const std::optional<unsigned> bits =
            slash == text.npos ? base.value_or(Address{}).bits() : parse_number<unsigned>(text.substr(slash + 1));
        if (!base || !bits || *bits > base->bits()) {
            return fail(key + ": " + quote(text) + " is not an IP address or a block such as 10.0.0.0/8");
        }
        proxies.blocks_.push_back({base->prefix(*bits), *bits});
    }
    return proxies;
}

bool Proxies::contains(const Address& address) const {
    return std::ranges::any_of(blocks_,
                               [&](const Block& block) { return address.unmapped().prefix(block.bits) == block.base; });
}

Address Proxies::client_of(const Address& peer, std::string_view forwarded_for) const {
    Address client = peer;
    while (contains(client) && !forwarded_for.empty()) {
        const std::size_t comma = forwarded_for.rfind(',');
        const std::optional<Address> named = read_forwarded_entry(forwarded_for.substr(comma + 1));
        if (!named) return unknown_client;
        client = *named;
        forwarded_for = forwarded_for.substr(0, comma == forwarded_for.npos ? 0 : comma);
    }
    return client;
}

Result<ProxyHeader> read_proxy_header(Bytes start) {
    const std::string_view text = text_of(start);
    if (text.starts_with(proxy_text_signature)) return read_proxy_line(text);
    if (text.starts_with(proxy_binary_signature)) return read_proxy_block(start);
    if (proxy_text_signature.starts_with(text) || proxy_binary_signature.starts_with(text)) return ProxyHeader{};
    return bad_proxy_header();
}

}  // namespace tumble::server
