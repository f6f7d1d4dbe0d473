#include "server/world/hosted_world.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

/// The longest that a dormant world keeps a newcomer's first command waiting.
constexpr double longest_nap_seconds = 0.05;

void prefetch(const void* object, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < size; at += cache_line) __builtin_prefetch(static_cast<const char*>(object) + at);
}

/// A crowd does not fit in the cache, so the next players are fetched while one is served.
template <class Visit>
void visit_players(const std::vector<Player*>& players, Visit visit) {
    constexpr std::size_t connection_counters = 640;  // Bytes, at its start.
    for (std::size_t i = 0; i < players.size(); ++i) {
        if (i + 2 < players.size()) prefetch(players[i + 2], sizeof(Player));
        if (i + 1 < players.size()) prefetch(&players[i + 1]->connection, connection_counters);
        visit(*players[i]);
    }
}

}  // namespace

HostedWorld::HostedWorld(std::string name, std::unique_ptr<Simulation> sim, const HostSettings& settings, Time now)
    : name_(std::move(name)),
      settings_(sim->settings()),
      snapshot_rate_(std::min(settings.snapshot_rate, settings_.tick_rate)),
      rewind_margin_(settings.limits.rewind_margin_seconds),
      schedule_(settings_.tick_rate, now),
      frame_(*sim),
      simulation_{std::move(sim), settings.policy_of(name_), settings.limits.query_milliseconds},
      occupied_(now),
      pace_(now) {}

WorldInfo HostedWorld::info() const {
    return {name_,
            settings_,
            frame_.tick(),
            frame_.body_count(),
            static_cast<std::uint32_t>(players_.size()),
            snapshot_rate_,
            status_.paused,
            status_.speed,
            recording};
}

Duration HostedWorld::time_empty(Time now) const {
    const bool empty = players_.empty() && awaited.empty() && std::ranges::none_of(inbox_, &Request::is_request);
    return empty ? now - occupied_ : Duration{};
}

void HostedWorld::join(Player& player, RequestId request, const JoinWorld& join) {
    players_.push_back(&player);
    player.world = this;
    if (std::erase_if(awaited, [&](const ReturningPlayer& one) { return one.player == player.id; }) > 0)
        player.may_own = true;
    const std::uint64_t start = player.connection.queued();
    player.connection.set_budget(join.budget, from_seconds(1 / snapshot_rate_));
    player.feed.emplace(frame_, chunks_, ClientReplicator::Client{player.id, player.connection, player.events_sent},
                        request, join, info());
    player.join_bytes = player.connection.queued() - start;
    if (!simulation_.rules_runner) return;
    player.may_own = true;
    queue({.player = player.id, .action = PlayerInfo{player.id, escape(player.grant.name), player.grant.role}});
}

void HostedWorld::leave(Player& player) {
    std::erase(players_, &player);
    player.world = nullptr;
    player.feed->send_events();
    player.feed.reset();
    inputs_.remove(player.id);
    if (!std::exchange(player.may_own, false)) return;
    // A paused world takes no orders, so coming and going must not pile them up.
    const auto is_its = [&](const Request& order) { return order.player == player.id; };
    const auto is_its_request = [&](const Request& order) { return is_its(order) && order.is_request(); };
    if (paused_ && std::ranges::none_of(inbox_, is_its_request)) std::erase_if(inbox_, is_its);
    queue({.player = player.id});
}

Result<void> HostedWorld::take_input(const Player& player, Rank rank, const Inputs& inputs) {
    return inputs_.add({player.id, rank, player.feed->predicts(), reach_of(player)}, inputs, ticks_begun_);
}

void HostedWorld::limit_moment(const Player& player, Command& command) const {
    std::optional<double>* moment = moment_of(command);
    if (moment == nullptr || !*moment) return;
    *moment = std::max(**moment, static_cast<double>(ticks_begun_) - reach_of(player));
}

double HostedWorld::reach_of(const Player& player) const {
    return (to_seconds(player.delay.round_trip()) + 1 / snapshot_rate_ + rewind_margin_) * settings_.tick_rate;
}

void HostedWorld::pause(std::uint32_t steps) {
    // Commands that were taken in good faith still get their step.
    steps_owed_ += !paused_ && steps == 0 && !inbox_.empty() ? 1 : steps;
    paused_ = true;
}

void HostedWorld::resume() {
    paused_ = false;
    steps_owed_ = 0;
}

void HostedWorld::evict(bool replaced) {
    evicted_ = true;
    while (!players_.empty()) {
        Player& player = *players_.back();
        leave(player);
        player.answer(0, WorldStatus{.tick = frame_.tick(), .deleted = true, .replaced = replaced});
    }
}

std::optional<double> HostedWorld::report_status() {
    const bool paused = paused_ && (status_.paused || halted());
    const bool new_speed = pace_.speed() != status_.speed;
    if (paused == status_.paused && !new_speed) return {};
    status_ = {frame_.tick(), paused, pace_.speed()};
    for (Player* player : players_) player->answer(0, status_);
    return new_speed ? std::optional(status_.speed) : std::nullopt;
}

void HostedWorld::rest(Time now) {
    keep_time(now);
    ++rests_;
    send_snapshots(now);
}

Time HostedWorld::wake_time() const {
    const Time due = schedule_.due();
    if (!dormant() || due <= woke_) return due;
    const Duration nap =
        from_seconds(std::min(longest_nap_seconds, (TickSchedule::max_catch_up - 2) / settings_.tick_rate));
    return due + nap - due.time_since_epoch() % nap;
}

bool HostedWorld::ends_late(Time now) {
    const bool overdue = now > schedule_.due();
    if (dormant()) excused_ticks_ = TickSchedule::max_catch_up + 1;
    if (excused_ticks_ == 0) return overdue;
    excused_ticks_ = overdue || dormant() ? excused_ticks_ - 1 : 0;
    return false;
}

std::uint64_t HostedWorld::begin_tick(Time now) {
    inputs_.deal(ticks_begun_++, simulation_.drivers.list);
    if (paused_) --steps_owed_;
    std::swap(inbox_, simulation_.orders);
    return keep_time(now);
}

std::uint64_t HostedWorld::keep_time(Time now) {
    woke_ = now;
    if (!players_.empty()) occupied_ = now;
    const std::uint64_t skipped = schedule_.take(now);
    pace_.count(skipped, now);
    return skipped;
}

void HostedWorld::publish(Time now) {
    const StepCopy& step = simulation_.step;
    load_ = {step.moved.size(), simulation_.sim->contact_count()};
    inputs_.collect(simulation_.drivers.list);
    frame_.apply(step);
    chunks_.follow();
    if (step.moved.empty() && step.changes.empty()) return;
    visit_players(players_, [&](Player& player) { player.feed->follow(step.changes, now); });
}

void HostedWorld::send_snapshots(Time now) {
    visit_players(players_, [&](Player& player) {
        if (snapshot_due(player)) player.feed->take_turn(inputs_.report(player.id), now);
        player.connection.flush(now);
    });
}

bool HostedWorld::snapshot_due(const Player& player) const {
    // Players take turns by their ids, which spreads the work evenly over the ticks.
    const auto turn = static_cast<double>(frame_.tick() + rests_ + static_cast<std::uint64_t>(player.id));
    const auto snapshots_by = [&](double tick) { return std::floor(tick * snapshot_rate_ / settings_.tick_rate); };
    return snapshot_rate_ == settings_.tick_rate || snapshots_by(turn + 1) > snapshots_by(turn);
}

}  // namespace tumble::server
