#include "server/ops/access.hpp"

#include <algorithm>

#include "protocol/channel/bytes.hpp"
#include "protocol/message/text.hpp"
#include "protocol/netcode/token.hpp"
#include "sdk/io/read_file.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t min_token_size = 16;
constexpr std::size_t max_token_size = 1024;

std::string_view trim_spaces(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

Result<std::string> checked_token(std::string_view text) {
    const std::string_view token = trim_spaces(text);
    const bool visible = std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; });
    if (visible && token.size() >= min_token_size && token.size() <= max_token_size) return std::string(token);
    return fail("must be " + std::to_string(min_token_size) + " to " + std::to_string(max_token_size) +
                " visible ASCII characters; `tumble keygen` prints a good one");
}

Result<std::string> token_of(const AccessSettings& settings) {
    const auto prefixed_with = [](std::string key) {
        return [key = std::move(key)](const Error& error) { return Error{key + ": " + error.message}; };
    };
    if (settings.token_file.empty()) {
        return settings.token.text.empty() ? ""
                                           : checked_token(settings.token.text).map_error(prefixed_with("api.token"));
    }
    if (!settings.token.text.empty())
        return fail("api.token: there is also an api.token_file; leave one of the two out");
    return read_text_file(settings.token_file, 4 * max_token_size)
        .and_then(checked_token)
        .map_error(prefixed_with("api.token_file: " + settings.token_file.string()));
}

}  // namespace

Result<OperatorAccess> OperatorAccess::load(const AccessSettings& settings) {
    Result<std::string> token = token_of(settings);
    if (!token) return tl::unexpected(token.error());
    Result<Proxies> networks = Proxies::parse(settings.private_networks, "private_networks");
    if (!networks) return tl::unexpected(networks.error());
    OperatorAccess access;
    access.token_ = std::move(*token);
    access.networks_ = std::move(*networks);
    return access;
}

bool OperatorAccess::shows_token(const WebRequest& request) const {
    constexpr std::string_view scheme = "bearer ";
    const std::string_view header = request.authorization;
    return has_token() && lower_case(header.substr(0, scheme.size())) == scheme &&
           netcode::same_secret(bytes_of(trim_spaces(header.substr(scheme.size()))), bytes_of(token_));
}

}  // namespace tumble::server
