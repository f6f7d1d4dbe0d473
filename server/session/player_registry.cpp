#include "server/session/player_registry.hpp"

#include <algorithm>

#include "server/session/costs.hpp"
#include "server/world/world.hpp"

namespace tumble::server {
namespace {

/// Ids are reserved this many at a time, well before they are needed, so no player waits for the disk.
constexpr std::uint64_t id_block = 100'000;

}  // namespace

Player& PlayerRegistry::admit(channel::Connection& connection, std::string identity, std::uint32_t version) {
    const PlayerId id = id_for(identity);
    Player& player = players_.emplace(id, Player{{{id, connection, version}}}).first->second;
    player.record = {id, std::move(identity)};
    return player;
}

Player& PlayerRegistry::readmit(Player& before, channel::Connection& connection, std::uint32_t version) {
    const PlayerId id = before.id;
    Player player{{{id, connection, version}}};
    player.record = before.record;
    player.invitation = before.invitation;
    player.pending_commands = before.pending_commands;
    player.held_in = before.world != nullptr ? before.world->name() : before.held_in;
    if (before.world != nullptr) before.world->hold(before, before.record.identity);
    players_.erase(id);
    return players_.emplace(id, std::move(player)).first->second;
}

void PlayerRegistry::dismiss(Player& player) {
    if (player.world != nullptr) player.world->leave(player);
    // The answers that it is owed must not reach another connection under the same id.
    if (player.pending_commands > 0 || player.suspended) returning_.erase(player.record.identity);
    players_.erase(PlayerId{player.id});
}

Player* PlayerRegistry::find(PlayerId id) {
    const auto found = players_.find(id);
    return found == players_.end() ? nullptr : &found->second;
}

void PlayerRegistry::answer(Outcome& outcome) {
    Player* player = find(outcome.player);
    if (player == nullptr) return;
    --player->pending_commands;
    ++(outcome.result.ok() ? counters_.commands : counters_.refusals[Refusal::Command]);
    player->overdraw(to_seconds(outcome.query_time) / to_seconds(time_per_cost));
    player->answer(outcome.request, std::move(outcome.result));
}

void PlayerRegistry::skip_ids_through(PlayerId id) { last_id_ = std::max(last_id_, static_cast<std::uint64_t>(id)); }

void PlayerRegistry::keep_ids_in(Archive& archive) {
    archive_ = &archive;
    reserve_ids();
}

void PlayerRegistry::expect(const ReturningPlayer& returning) {
    // Worlds are stored at different times, so one client may be there under two ids. The later one counts.
    PlayerId& id = returning_[returning.identity];
    id = std::max(id, returning.player);
}

PlayerId PlayerRegistry::id_for(const std::string& identity) {
    const auto known = returning_.find(identity);
    if (known != returning_.end() && !players_.contains(known->second)) return known->second;
    ++last_id_;
    reserve_ids();
    return PlayerId{last_id_};
}

void PlayerRegistry::reserve_ids() {
    if (archive_ == nullptr || last_id_ + id_block / 2 < reserved_id_) return;
    reserved_id_ = std::max(reserved_id_, last_id_) + id_block;
    archive_->note({PlayerId{reserved_id_}});
}

}  // namespace tumble::server
