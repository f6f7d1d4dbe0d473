#include "tumble/host/hosted_world.hpp"

#include <algorithm>
#include <cmath>

namespace tumble::server {

HostedWorld::HostedWorld(std::string name, std::unique_ptr<Room> room, double snapshot_rate, Time now)
    : name_(std::move(name)),
      settings_(room->settings()),
      snapshot_rate_(std::min(snapshot_rate, settings_.tick_rate)),
      schedule_(settings_.tick_rate, now),
      frame_(*room),
      simulation_{std::move(room)},
      occupied_(now) {}

WorldInfo HostedWorld::info() const {
    return {name_,         settings_, frame_.tick(), frame_.body_count(), static_cast<std::uint32_t>(players_.size()),
            snapshot_rate_};
}

void HostedWorld::join(Player& player, RequestId request) {
    players_.push_back(&player);
    player.world = this;
    const std::uint64_t start = player.connection.queued();
    player.feed.emplace(frame_, player.connection, Message{request, Joined{info()}});
    player.join_bytes = player.connection.queued() - start;
}

void HostedWorld::leave(Player& player) {
    std::erase(players_, &player);
    player.world = nullptr;
    player.feed.reset();
    queue({.player = player.id});
}

std::uint64_t HostedWorld::begin_tick(Time now) {
    if (!players_.empty()) occupied_ = now;
    std::swap(inbox_, simulation_.orders);
    return schedule_.take(now);
}

void HostedWorld::publish() {
    const StepCopy& step = simulation_.step;
    frame_.apply(step);
    const auto listeners = static_cast<std::size_t>(std::ranges::count(players_, true, &Player::wants_events));
    if (listeners > 0) with_events_.assign(step.changes, true);
    if (listeners < players_.size()) without_events_.assign(step.changes, false);
    for (Player* player : players_) {
        const Bulletin& bulletin = player->wants_events ? with_events_ : without_events_;
        player->feed->follow(step, bulletin);
        player->events_sent += bulletin.events();
    }
}

void HostedWorld::send_snapshots(Time now) {
    for (Player* player : players_) {
        if (snapshot_due(*player)) player->feed->send_snapshot(now);
        player->connection.flush(now);
    }
}

bool HostedWorld::snapshot_due(const Player& player) const {
    // Players take turns by their ids, which spreads the work evenly over the ticks.
    const auto turn = static_cast<double>(frame_.tick() + static_cast<std::uint64_t>(player.id));
    const auto snapshots_by = [&](double tick) { return std::floor(tick * snapshot_rate_ / settings_.tick_rate); };
    return snapshot_rate_ == settings_.tick_rate || snapshots_by(turn + 1) > snapshots_by(turn);
}

}  // namespace tumble::server
