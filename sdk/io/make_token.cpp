#include "sdk/io/make_token.hpp"

#include "protocol/admission/tokens.hpp"
#include "sdk/io/resolve.hpp"

namespace tumble {

Result<std::string> make_token(std::string_view key, const TokenOptions& options) {
    const auto keys = parse_keys(key);
    if (!keys) return fail("key: " + keys.error().message);
    const auto servers = resolve_all(options.servers, default_port);
    if (!servers) return fail("servers: " + servers.error().message);
    const TokenRequest request{*servers,
                               {options.role, options.name, options.worlds, options.claims},
                               options.client_id,
                               options.lifetime,
                               options.timeout};
    return mint_token(request, keys->front()).map([](const netcode::ConnectToken& token) { return to_base64(token); });
}

}  // namespace tumble
