#include "protocol/admission/tokens.hpp"

#include <algorithm>
#include <ctime>
#include <sstream>

#include <sodium.h>

#include "protocol/message/text.hpp"

namespace tumble {
namespace {

constexpr int key_file_version = 1;
constexpr std::size_t max_keys = 2;
constexpr std::chrono::seconds max_token_timeout = std::chrono::hours(1);
constexpr const char* blanks = " \t\r\n";

/// Returns whether the text fills `out` exactly.
bool from_base64(std::string text, std::span<std::uint8_t> out) {
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    std::size_t size = 0;
    return sodium_base642bin(out.data(), out.size(), text.data(), text.size(), "= \t\r\n", &size, nullptr,
                             sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
           size == out.size();
}

bool from_hexadecimal(std::string_view text, std::span<std::uint8_t> out) {
    std::size_t size = 0;
    return sodium_hex2bin(out.data(), out.size(), text.data(), text.size(), blanks, &size, nullptr) == 0 &&
           size == out.size();
}

/// The number in a line such as "version 1".
std::optional<int> stated_version(const std::string& line) {
    std::istringstream words(line);
    std::string name, more;
    int version = 0;
    if (words >> name >> version && name == "version" && version >= 1 && !(words >> more)) return version;
    return std::nullopt;
}

}  // namespace

netcode::UnixTime unix_time_now() { return static_cast<netcode::UnixTime>(std::time(nullptr)); }

Result<netcode::ConnectToken> mint_token(const TokenRequest& request, const netcode::Key& key, netcode::UnixTime now) {
    if (request.servers.empty() || request.servers.size() > netcode::max_servers) {
        return fail("a token names from 1 to 32 server addresses");
    }
    if (request.lifetime.count() < 1 || request.lifetime > max_token_lifetime) {
        return fail("lifetime: must be from 1 to " + std::to_string(max_token_lifetime.count()) + " seconds");
    }
    if (request.timeout.count() < 1 || request.timeout > max_token_timeout) {
        return fail("timeout: must be from 1 to " + std::to_string(max_token_timeout.count()) + " seconds");
    }
    return write_grant(request.grant).map([&](const netcode::UserData& user_data) {
        const netcode::PrivateToken contents{request.client_id.value_or(netcode::random<std::uint64_t>()),
                                             netcode::fresh_terms(request.servers, request.timeout), user_data};
        return netcode::mint(contents, key, now, now + static_cast<netcode::UnixTime>(request.lifetime.count()));
    });
}

std::string to_base64(Bytes bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    text.pop_back();
    return text;
}

std::string to_base64(const netcode::ConnectToken& token) { return to_base64(token.write()); }

Result<netcode::ConnectToken> parse_token(std::string_view text) {
    std::vector<std::uint8_t> bytes(netcode::connect_token_size);
    if (!from_base64(std::string(text), bytes)) return fail("not a connect token, which is 2,048 bytes in base64");
    return netcode::ConnectToken::read(bytes);
}

Result<std::vector<netcode::Key>> parse_keys(std::string_view text) {
    std::vector<netcode::Key> keys;
    std::istringstream lines{std::string(text)};
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        const std::size_t start = line.find_first_not_of(blanks);
        if (start == line.npos || line[start] == '#') continue;
        const std::string place = "line " + std::to_string(number) + ": ";
        if (const std::optional<int> version = stated_version(line)) {
            if (*version <= key_file_version) continue;
            return fail("has format version " + std::to_string(*version) + ", and this program reads up to " +
                        std::to_string(key_file_version));
        }
        netcode::Key& key = keys.emplace_back();
        if (!from_hexadecimal(line, key) && !from_base64(line, key)) {
            return fail(place + "not a key, which is 32 bytes in base64 or hexadecimal (see tumble keygen)");
        }
        if (key == netcode::open_key) return fail(place + "the all-zero key is public");
        if (keys.size() > max_keys) return fail(place + "at most two keys are valid at once");
    }
    if (keys.empty()) return fail("holds no key (see tumble keygen)");
    return keys;
}

}  // namespace tumble
