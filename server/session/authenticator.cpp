#include "server/session/authenticator.hpp"

#include <algorithm>

#include "protocol/admission/tokens.hpp"
#include "protocol/channel/bytes.hpp"
#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

/// How many resume tokens a client holds. A failed attempt can use one up, and new ones come only after a success.
constexpr std::size_t resume_token_count = 4;

constexpr std::size_t remembered_departures = 256;
constexpr std::size_t max_identity_bytes = 64;

/// 144 bits, in characters that a URL or a shell takes as they are.
std::string make_admin_secret() {
    std::string secret = to_base64(netcode::random<std::array<std::uint8_t, 18>>());
    std::ranges::replace(secret, '+', 'p');
    std::ranges::replace(secret, '/', 's');
    return secret;
}

}  // namespace

Authenticator::Authenticator(const HostSettings& settings, Environment& environment)
    : gate(settings.admission),
      environment_(environment),
      timeout_(from_seconds(settings.limits.timeout_seconds)),
      admin_secret_(gate.is_open() ? make_admin_secret() : "") {}

Result<Identity> Authenticator::identify(const Hello& hello, const netcode::Address& from, bool secure) {
    if (hello.token.empty()) {
        if (gate.is_open()) return Identity{netcode::random<std::uint64_t>()};
        return fail("token: this server needs a connect token");
    }
    const Result<netcode::PrivateToken> token = gate.redeem(hello.token, from, environment_.unix_time());
    // Checked after the token is spent, since whoever saw it go by could use it.
    if (!secure && !gate.is_open()) return fail("this server takes a token on a stream only over TLS");
    if (!token) return fail("token: " + token.error().message);
    return Identity{token->client_id, token->user_data};
}

Result<Grant> Authenticator::grant(const Identity& identity, const Hello& hello) const {
    if (hello.identity.size() > max_identity_bytes) {
        return fail("identity: must be at most " + std::to_string(max_identity_bytes) + " bytes");
    }
    const Result<Grant> stated = read_grant(identity.user_data);
    if (!stated) return fail("token: " + stated.error().message);
    Grant grant = *stated;
    if (gate.is_open()) {
        grant.role = std::min(grant.role, Role::Player);
        if (grant.name.empty()) grant.name = first_bytes(hello.name, sizeof identity.user_data);
    }
    if (!hello.admin_secret.empty()) {
        if (!gate.is_open()) return fail("admin_secret: this server has a key, so only a token makes an admin");
        if (!netcode::same_secret(bytes_of(hello.admin_secret), bytes_of(admin_secret_))) {
            return fail("admin_secret: is wrong");
        }
        grant.role = Role::Admin;
    }
    return grant;
}

std::string Authenticator::persistent_identity(const Identity& identity, const Hello& hello) const {
    if (!gate.is_open()) return "token " + std::to_string(identity.client_id);
    return "open " + (hello.identity.empty() ? std::to_string(identity.client_id) : hello.identity);
}

void Authenticator::keep_tokens_in(Archive& archive, const std::vector<UsedToken>& used) {
    // On an open server anyone can make a token, so there is no point in remembering the used ones.
    if (gate.is_open()) return;
    for (const auto& [bytes, expires] : used) {
        netcode::TokenHistory::Mac mac{};
        std::copy_n(bytes.begin(), std::min(bytes.size(), mac.size()), mac.begin());
        gate.history.remember(mac, expires, environment_.unix_time());
    }
    gate.history.on_claim = [&archive](const netcode::TokenHistory::Mac& mac, netcode::UnixTime expires) {
        archive.note({.tokens = {{{mac.begin(), mac.end()}, expires}}});
    };
}

Peer* Authenticator::holder(const Identity& identity) const {
    const auto& peers = resumes(identity) ? by_resume_id_ : by_client_id_;
    const auto found = peers.find(identity.client_id);
    return found == peers.end() ? nullptr : found->second;
}

void Authenticator::add(Peer& peer, const Identity& identity) {
    credentials_[&peer].identity = identity;
    by_client_id_[identity.client_id] = &peer;
    returning_.erase(identity.client_id);
}

Result<Identity> Authenticator::origin_of(const Identity& resume) const {
    if (const Peer* peer = holder(resume)) return credentials_.at(peer).identity;
    const auto client = returning_resumes_.find(resume.client_id);
    const auto returning = client == returning_resumes_.end() ? returning_.end() : returning_.find(client->second);
    if (returning == returning_.end() || std::ranges::count(returning->second.resume_ids, resume.client_id) == 0) {
        return tl::unexpected(why_no_holder(resume));
    }
    Identity origin{returning->first};
    std::ranges::copy(returning->second.user_data, origin.user_data.begin());
    return origin;
}

void Authenticator::describe(const Peer& peer, ReturningPlayer& record) const {
    // An open server knows its players by their identities.
    if (gate.is_open()) return;
    const auto& [identity, resume_ids] = credentials_.at(&peer);
    record.client_id = identity.client_id;
    record.user_data.assign(identity.user_data.begin(), identity.user_data.end());
    record.resume_ids = resume_ids;
}

void Authenticator::expect(const ReturningPlayer& returning) {
    // If the key has been taken away since, anyone could make these tokens.
    if (gate.is_open() || returning.user_data.size() != sizeof(netcode::UserData)) return;
    // One client may be stored under two player ids, of which the later counts.
    ReturningPlayer& latest = returning_[returning.client_id];
    if (returning.player > latest.player) latest = returning;
    for (const std::uint64_t id : returning.resume_ids) returning_resumes_[id] = returning.client_id;
}

void Authenticator::forget_returning() {
    returning_.clear();
    returning_resumes_.clear();
}

std::vector<ResumeToken> Authenticator::renew_resume_tokens(Peer& peer, std::optional<std::uint64_t> used) {
    std::vector<std::uint64_t>& ids = credentials_.at(&peer).resume_ids;
    while (used && by_resume_id_.contains(*used)) {
        by_resume_id_.erase(ids.front());
        ids.erase(ids.begin());
    }
    std::vector<ResumeToken> tokens;
    while (ids.size() < resume_token_count) {
        const auto id = netcode::random<std::uint64_t>();
        if (!by_resume_id_.emplace(id, &peer).second) continue;
        ids.push_back(id);
        tokens.push_back({gate.issue(id, resume_user_data, timeout_).write()});
    }
    return tokens;
}

void Authenticator::forget(const Peer& peer, const std::string& why) {
    const auto credentials = credentials_.extract(&peer);
    if (!credentials) return;
    by_client_id_.erase(credentials.mapped().identity.client_id);
    for (const std::uint64_t id : credentials.mapped().resume_ids) by_resume_id_.erase(id);
    if (why.empty()) return;
    departures_.push_back({credentials.mapped().resume_ids, why});
    if (departures_.size() > remembered_departures) departures_.pop_front();
}

Error Authenticator::why_no_holder(const Identity& identity) const {
    for (const auto& [ids, why] : departures_) {
        if (std::ranges::count(ids, identity.client_id) > 0) return {"token: its player has gone (" + why + ')'};
    }
    return {"token: has been used, or its player has gone"};
}

}  // namespace tumble::server
