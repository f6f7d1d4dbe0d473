#pragma once

#include <chrono>
#include <optional>

#include "protocol/admission/grant.hpp"

// Keys and connect tokens, for back ends and tools. No error repeats a key or a token.
namespace tumble {

inline constexpr std::chrono::seconds max_token_lifetime = std::chrono::days(366);

/// What a new connect token is to say.
struct TokenRequest {
    std::vector<netcode::Address> servers;  ///< 1 to 32 public addresses, which the client tries in turn.
    Grant grant;
    std::optional<std::uint64_t> client_id;  ///< A server allows one connection for each id. Random by default.
    std::chrono::seconds lifetime{60};       ///< The client must connect within this time, and may then stay.
    std::chrono::seconds timeout{10};        ///< A UDP connection ends after this much silence.
};

/// Seconds since 1970, by the system's clock.
netcode::UnixTime unix_time_now();

/// Makes a token that is good for one connection. Send it to the client over a secret channel, such as HTTPS.
Result<netcode::ConnectToken> mint_token(const TokenRequest& request, const netcode::Key& key,
                                         netcode::UnixTime now = unix_time_now());

/// Keys and tokens are written in base64.
std::string to_base64(Bytes bytes);
std::string to_base64(const netcode::ConnectToken& token);

/// Both base64 alphabets are read, with or without padding and white space.
Result<netcode::ConnectToken> parse_token(std::string_view text);

/// One or two keys, one a line, in base64 or hexadecimal. A line may say "version 1" or be a comment after '#'.
Result<std::vector<netcode::Key>> parse_keys(std::string_view text);

}  // namespace tumble
