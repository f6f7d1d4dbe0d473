#pragma once

#include <map>

#include "server/rules/game.hpp"

// What follows when a script exceeds a limit.
namespace tumble::server::lua {

enum class Hook : std::uint8_t { Start, Resume, Join, Leave, Event, Allow, Message, Input, Tick };

/// Suspends a function for the player whose call exceeded a limit, so that nobody can use a whole budget at every
/// tick. `tick` is called for PlayerId::Server.
class Suspensions {
public:
    [[nodiscard]] bool is_suspended(Hook hook, PlayerId player, const Game& game) const;

    /// Returns the suspension's length in seconds, which doubles with each overrun in a row.
    int note_overrun(Hook hook, PlayerId player, const Game& game);
    void note_success(Hook hook, PlayerId player) { suspensions_.erase({player, hook}); }

private:
    struct Suspension {
        Tick until = 0;
        int seconds = 0;
    };

    std::map<std::pair<PlayerId, Hook>, Suspension> suspensions_;
};

/// Joins, leaves and events are never skipped, so they cannot be suspended. Instead, the calls that have the same cause
/// share a token bucket, and get a small budget while it is empty. The unit is the budget of one ordinary call.
class Allowances {
public:
    /// For an event, the owners of its two bodies, the lower id first. For a join or a leave, both are that player.
    using Cause = std::pair<PlayerId, PlayerId>;

    static constexpr double small_budget = 0.02;

    [[nodiscard]] double budget_of(Cause cause, Tick now) const;
    void charge(Cause cause, Tick now, double used, bool overran);

private:
    /// The tick at which each cause's bucket is full again, since it earns one budget in each tick.
    std::map<Cause, double> full_at_;
};

}  // namespace tumble::server::lua
