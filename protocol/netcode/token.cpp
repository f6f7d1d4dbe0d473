#include "tumble/protocol/netcode/token.hpp"

#include <cstdlib>
#include <limits>

#include <sodium.h>

#include "tumble/protocol/channel/bytes.hpp"

namespace tumble::netcode {
namespace {

using TokenText = std::array<std::uint8_t, sizeof SealedToken::data - mac_size>;

auto token_associated_data(UnixTime expires) {
    std::array<std::uint8_t, sizeof version_info + sizeof protocol_id + sizeof expires> data;
    ByteWriter(data).put(version_info, protocol_id, expires);
    return data;
}

/// A token holds an IPv6 address as eight little-endian groups.
auto swap_groups(std::array<std::uint8_t, 16> ip) {
    for (std::size_t i = 0; i < ip.size(); i += 2) std::swap(ip[i], ip[i + 1]);
    return ip;
}

void write_terms(ByteWriter& writer, const Terms& terms) {
    assert(!terms.servers.empty() && terms.servers.size() <= max_servers);
    writer.put(terms.timeout_seconds, static_cast<std::uint32_t>(terms.servers.size()));
    for (const Address& server : terms.servers) {
        writer.put(server.family);
        if (server.family == Address::Family::V4) {
            writer.append(std::span(server.ip).first(4));
        } else {
            writer.put(swap_groups(server.ip));
        }
        writer.put(server.port);
    }
    writer.put(terms.client_to_server, terms.server_to_client);
}

bool read_terms(ByteReader& reader, Terms& terms) {
    reader.read(terms.timeout_seconds);
    const auto count = reader.get<std::uint32_t>();
    if (count == 0 || count > max_servers) return false;
    terms.servers.resize(count);
    for (Address& server : terms.servers) {
        reader.read(server.family);
        switch (server.family) {
            case Address::Family::V4: std::ranges::copy(reader.take(4), server.ip.begin()); break;
            case Address::Family::V6: server.ip = swap_groups(reader.get<decltype(server.ip)>()); break;
            default: return false;
        }
        reader.read(server.port);
    }
    reader.read(terms.client_to_server, terms.server_to_client);
    return reader.ok();
}

}  // namespace

void fill_random(std::span<std::uint8_t> bytes) {
    // Clients and servers both draw random bytes before they encrypt, so this is where libsodium is started.
    if (sodium_init() < 0) std::abort();
    randombytes_buf(bytes.data(), bytes.size());
}

std::optional<PrivateToken> SealedToken::open(const Key& key) const {
    const auto associated = token_associated_data(expires);
    TokenText text;
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(text.data(), nullptr, nullptr, data.data(), data.size(),
                                                   associated.data(), associated.size(), nonce.data(),
                                                   key.data()) != 0) {
        return {};
    }
    ByteReader reader(text);
    PrivateToken token;
    reader.read(token.client_id);
    if (!read_terms(reader, token.terms)) return {};
    reader.read(token.user_data);
    return token;
}

ConnectToken mint(const PrivateToken& contents, const Key& key, UnixTime created, UnixTime expires) {
    TokenText text{};
    ByteWriter writer(text);
    writer.put(contents.client_id);
    write_terms(writer, contents.terms);
    writer.put(contents.user_data);

    SealedToken sealed{.expires = expires};
    fill_random(sealed.nonce);
    const auto associated = token_associated_data(expires);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.data.data(), nullptr, text.data(), text.size(), associated.data(),
                                               associated.size(), nullptr, sealed.nonce.data(), key.data());
    return {created, sealed, contents.terms};
}

ConnectToken mint_open(const Address& server, Duration timeout) {
    const auto seconds = static_cast<std::int32_t>(std::chrono::ceil<std::chrono::seconds>(timeout).count());
    const PrivateToken contents{random<std::uint64_t>(), {seconds, {server}, random<Key>(), random<Key>()}};
    return mint(contents, open_key, 0, std::numeric_limits<std::int64_t>::max());
}

}  // namespace tumble::netcode
