#pragma once

#include <deque>
#include <unordered_map>

#include "protocol/admission/grant.hpp"
#include "protocol/netcode/gate.hpp"
#include "protocol/netcode/packet.hpp"
#include "server/world/archive.hpp"
#include "server/world/environment.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

class Peer;

/// The client id and the user data of a valid token.
using Identity = netcode::ChallengeToken;

/// Decides who may connect and with what permissions, and finds the peer that a resume token belongs to.
class Authenticator {
public:
    Authenticator(const HostSettings& settings, Environment& environment);

    netcode::Gate gate;

    /// Made at start-up on a server with no key, where tokens prove nothing. Otherwise empty.
    [[nodiscard]] const std::string& admin_secret() const { return admin_secret_; }

    /// Spends the token in a stream's hello. An open server makes up an identity for a hello that has none.
    Result<Identity> identify(const Hello& hello, const netcode::Address& from, bool secure);

    /// Refuses the tokens that were used before a restart, and notes those that are used from now on.
    void keep_tokens_in(Archive& archive, const std::vector<UsedToken>& used);

    /// What that client may do.
    [[nodiscard]] Result<Grant> grant(const Identity& identity, const Hello& hello) const;

    /// The name by which a restarted server will recognise that client.
    [[nodiscard]] std::string persistent_identity(const Identity& identity, const Hello& hello) const;

    /// The peer that came in with this client id, or that was handed a resume token with it. Null if there is none.
    [[nodiscard]] Peer* holder(const Identity& identity) const;

    void add(Peer& peer, const Identity& identity);

    /// The identity with which a resume token's player first connected. Fails unless that player is here or expected.
    [[nodiscard]] Result<Identity> origin_of(const Identity& resume) const;

    /// Writes down what lets a restarted server honour the peer's resume tokens.
    void describe(const Peer& peer, ReturningPlayer& record) const;
    /// Honours that player's resume tokens until it is back, or until forget_returning().
    void expect(const ReturningPlayer& returning);
    void forget_returning();

    /// Voids the resume token with the client id `used` and all older ones, and returns new ones to replace them.
    std::vector<ResumeToken> renew_resume_tokens(Peer& peer, std::optional<std::uint64_t> used = {});

    /// Frees the peer's client id, and voids its resume tokens. A reason is remembered for a while.
    void forget(const Peer& peer, const std::string& why = {});

    /// Explains why a resume token belongs to no peer.
    [[nodiscard]] Error why_no_holder(const Identity& identity) const;

private:
    struct Credentials {
        Identity identity;
        std::vector<std::uint64_t> resume_ids;  ///< Oldest first.
    };

    struct Departure {
        std::vector<std::uint64_t> resume_ids;
        std::string why;
    };

    Environment& environment_;
    Duration timeout_;
    std::string admin_secret_;
    std::unordered_map<const Peer*, Credentials> credentials_;
    std::unordered_map<std::uint64_t, Peer*> by_client_id_;
    std::unordered_map<std::uint64_t, Peer*> by_resume_id_;
    std::unordered_map<std::uint64_t, ReturningPlayer> returning_;        ///< By client id.
    std::unordered_map<std::uint64_t, std::uint64_t> returning_resumes_;  ///< The client id for each resume id.
    std::deque<Departure> departures_;
};

inline bool resumes(const Identity& identity) { return identity.user_data == resume_user_data; }

}  // namespace tumble::server
