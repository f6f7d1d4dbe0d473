#include "tumble/host/hosted_world.hpp"

#include <algorithm>
#include <cmath>

namespace tumble::server {
namespace {

/// The longest that a dormant world keeps a newcomer's first command waiting.
constexpr double longest_nap_seconds = 0.05;

}  // namespace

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

void HostedWorld::join(Player& player, RequestId request, const JoinWorld& join) {
    players_.push_back(&player);
    player.world = this;
    const std::uint64_t start = player.connection.queued();
    player.connection.set_budget(join.budget, from_seconds(1 / snapshot_rate_));
    player.feed.emplace(frame_, chunks_, Feed::Client{player.id, player.connection, player.events_sent}, request, join,
                        info());
    player.join_bytes = player.connection.queued() - start;
}

void HostedWorld::leave(Player& player) {
    std::erase(players_, &player);
    player.world = nullptr;
    player.feed->send_events();
    player.feed.reset();
    queue({.player = player.id});
}

Time HostedWorld::wake_time() const {
    const Time due = schedule_.due();
    if (!dormant() || due <= woke_) return due;
    const Duration nap =
        from_seconds(std::min(longest_nap_seconds, (TickSchedule::max_catch_up - 2) / settings_.tick_rate));
    return due + nap - due.time_since_epoch() % nap;
}

std::uint64_t HostedWorld::begin_tick(Time now) {
    woke_ = now;
    if (!players_.empty()) occupied_ = now;
    std::swap(inbox_, simulation_.orders);
    return schedule_.take(now);
}

void HostedWorld::publish(Time now) {
    const StepCopy& step = simulation_.step;
    frame_.apply(step);
    chunks_.follow();
    if (step.moved.empty() && step.changes.empty()) return;
    for (Player* player : players_) player->feed->follow(step.changes, now);
}

void HostedWorld::send_snapshots(Time now) {
    for (Player* player : players_) {
        if (snapshot_due(*player)) player->feed->take_turn(now);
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
