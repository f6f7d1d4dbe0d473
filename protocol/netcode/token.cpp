#include "protocol/netcode/token.hpp"

#include <cstdlib>

#include <sodium.h>

#include "protocol/channel/bytes.hpp"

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

bool same_secret(Bytes a, Bytes b) { return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0; }

Terms fresh_terms(std::vector<Address> servers, Duration timeout) {
    const auto seconds = static_cast<std::int32_t>(std::chrono::ceil<std::chrono::seconds>(timeout).count());
    return {seconds, std::move(servers), random<Key>(), random<Key>()};
}

std::vector<std::uint8_t> ConnectToken::write() const {
    std::vector<std::uint8_t> bytes(connect_token_size);
    ByteWriter writer(bytes);
    writer.put(version_info, protocol_id, created, sealed.expires, sealed.nonce, sealed.data);
    write_terms(writer, terms);
    return bytes;
}

Result<ConnectToken> ConnectToken::read(Bytes bytes) {
    ByteReader reader(bytes);
    if (bytes.size() != connect_token_size || reader.get<std::array<char, 13>>() != version_info) {
        return fail("not a netcode 1.02 connect token");
    }
    if (reader.get<std::uint64_t>() != protocol_id) return fail("has another protocol id than Tumble's");
    ConnectToken token;
    reader.read(token.created, token.sealed.expires, token.sealed.nonce, token.sealed.data);
    if (!read_terms(reader, token.terms)) return fail("its list of servers is malformed");
    if (token.created > token.sealed.expires) return fail("was made after it expired");
    return token;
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
    return mint({random<std::uint64_t>(), fresh_terms({server}, timeout)}, open_key, 0, never);
}

}  // namespace tumble::netcode
