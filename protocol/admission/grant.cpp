#include "protocol/admission/grant.hpp"

#include "protocol/channel/bytes.hpp"
#include "protocol/message/text.hpp"

namespace tumble {
namespace {

/// The magic number and the version.
using GrantHeader = std::array<std::uint8_t, 5>;
constexpr GrantHeader grant_header{'T', 'M', 'B', 'G', 1};

void put_short_text(ByteWriter& writer, std::string_view text) {
    writer.put(static_cast<std::uint8_t>(text.size()));
    writer.append(bytes_of(text));
}

std::string get_short_text(ByteReader& reader) {
    const Bytes bytes = reader.take(reader.get<std::uint8_t>());
    return {bytes.begin(), bytes.end()};
}

bool is_claim(std::string_view key, std::string_view value) {
    return !key.empty() && is_printable(key) && is_printable(value);
}

/// The claims lie where older tokens have padding, and a token that is full has no count of them.
std::map<std::string, std::string> get_claims(ByteReader reader) {
    std::map<std::string, std::string> claims;
    for (int left = reader.get<std::uint8_t>(); left > 0; --left) {
        std::string key = get_short_text(reader);
        std::string value = get_short_text(reader);
        if (!reader.ok() || !is_claim(key, value)) return {};
        claims[std::move(key)] = std::move(value);
    }
    return claims;
}

}  // namespace

bool Grant::allows(std::string_view world) const { return worlds.empty() || std::ranges::count(worlds, world) > 0; }

Result<netcode::UserData> write_grant(const Grant& grant) {
    // Besides the header there are the role, the name's size and the number of worlds.
    constexpr std::size_t room = sizeof(netcode::UserData) - sizeof grant_header - 3;
    std::size_t size = grant.name.size();
    for (const std::string& world : grant.worlds) size += 1 + world.size();
    if (!is_printable(grant.name)) return fail("name: must be printable UTF-8");
    if (!grant.claims.empty()) ++size;
    for (const auto& [key, value] : grant.claims) {
        if (!is_claim(key, value)) return fail("claims: " + quote(key) + " must have a name, and be printable UTF-8");
        size += 2 + key.size() + value.size();
    }
    if (size > room) {
        return fail((grant.claims.empty() ? "the name and the worlds take " : "the name, worlds and claims take ") +
                    std::to_string(size) + " bytes, and a token has room for " + std::to_string(room));
    }
    netcode::UserData data{};
    ByteWriter writer(data);
    writer.put(grant_header, grant.role);
    put_short_text(writer, grant.name);
    writer.put(static_cast<std::uint8_t>(grant.worlds.size()));
    for (const std::string& world : grant.worlds) put_short_text(writer, world);
    if (!grant.claims.empty()) writer.put(static_cast<std::uint8_t>(grant.claims.size()));
    for (const auto& [key, value] : grant.claims) {
        put_short_text(writer, key);
        put_short_text(writer, value);
    }
    return data;
}

Result<Grant> read_grant(const netcode::UserData& data) {
    ByteReader reader(data);
    const auto header = reader.get<GrantHeader>();
    if (!std::equal(header.begin(), header.end() - 1, grant_header.begin())) return Grant{};
    if (header.back() > grant_header.back()) {
        return fail("its user data has version " + std::to_string(header.back()) + ", and this server reads up to " +
                    std::to_string(grant_header.back()));
    }
    Grant grant{.role = reader.get<Role>(), .name = get_short_text(reader)};
    grant.worlds.resize(reader.get<std::uint8_t>());
    for (std::string& world : grant.worlds) world = get_short_text(reader);
    grant.claims = get_claims(reader);
    return reader.ok() && grant.role <= Role::Admin ? grant : Grant{};
}

}  // namespace tumble
