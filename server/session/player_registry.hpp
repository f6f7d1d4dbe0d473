#pragma once

#include <unordered_map>

#include "server/session/player.hpp"
#include "server/world/archive.hpp"
#include "server/world/command_queue.hpp"
#include "server/world/counters.hpp"

namespace tumble::server {

/// Every player of a server. It gives out their ids, and after a restart gives a returning player its old one.
class PlayerRegistry {
public:
    explicit PlayerRegistry(Counters& counters) : counters_(counters) {}

    bool admitting = true;  ///< Whether new players may come in.

    /// The player lives until it is dismissed, and `connection` must too.
    Player& admit(channel::Connection& connection, std::string identity, std::uint32_t version);
    /// Moves a player to a new connection, which destroys `before`. Its world awaits it until it joins again.
    Player& readmit(Player& before, channel::Connection& connection, std::uint32_t version);
    void dismiss(Player& player);

    /// Null if there is none.
    [[nodiscard]] Player* find(PlayerId id);
    [[nodiscard]] const std::unordered_map<PlayerId, Player>& all() const { return players_; }
    [[nodiscard]] std::size_t size() const { return players_.size(); }

    /// Sends a queued request's result, if its player is still connected.
    void answer(Outcome& outcome);

    /// No new player gets this id or a lower one.
    void skip_ids_through(PlayerId id);
    /// From now on it reserves ids in the archive, so that no later start gives one out again.
    void keep_ids_in(Archive& archive);

    /// A client with that identity gets that id again, until forget_returning().
    void expect(const ReturningPlayer& returning);
    void forget_returning() { returning_.clear(); }

private:
    PlayerId id_for(const std::string& identity);
    void reserve_ids();

    Counters& counters_;
    Archive* archive_ = nullptr;
    std::unordered_map<PlayerId, Player> players_;
    std::unordered_map<std::string, PlayerId> returning_;  ///< By identity.
    std::uint64_t last_id_ = 0;
    std::uint64_t reserved_id_ = 0;
};

}  // namespace tumble::server
