#include "protocol/netcode/gate.hpp"

#include <algorithm>

namespace tumble::netcode {

std::span<const Key> Gate::keys() const { return is_open() ? std::span(&open_key, 1) : std::span(settings_.keys); }

Result<PrivateToken> Gate::unseal(const SealedToken& token, UnixTime now) const {
    if (token.expires <= now) return fail("has expired");
    for (const Key& key : keys()) {
        std::optional<PrivateToken> contents = token.open(key);
        if (!contents) continue;
        const std::vector<Address>& named = contents->terms.servers;
        if (!is_open() && std::ranges::find_first_of(named, settings_.public_addresses) == named.end()) {
            return fail("does not name this server's public address");
        }
        return std::move(*contents);
    }
    return fail("was not made with this server's key");
}

Result<PrivateToken> Gate::redeem(Bytes whole_token, const Address& from, UnixTime now) {
    const Result<ConnectToken> token = ConnectToken::read(whole_token);
    if (!token) return tl::unexpected(token.error());
    Result<PrivateToken> contents = unseal(token->sealed, now);
    if (!contents) return contents;
    if (!same_secret(token->terms.client_to_server, contents->terms.client_to_server) ||
        !same_secret(token->terms.server_to_client, contents->terms.server_to_client)) {
        return fail("its keys are not those sealed inside it");
    }
    if (!history.claim(token->sealed, from, now)) return fail("has been used");
    history.spend(TokenHistory::mac_of(token->sealed));
    return contents;
}

ConnectToken Gate::issue(std::uint64_t client_id, const UserData& user_data, Duration timeout) const {
    const Address server = settings_.public_addresses.empty() ? Address{} : settings_.public_addresses.front();
    return mint({client_id, fresh_terms({server}, timeout), user_data}, keys().front(), 0, never);
}

}  // namespace tumble::netcode
