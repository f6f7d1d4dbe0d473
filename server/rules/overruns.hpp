#pragma once

#include <map>

#include "server/rules/game.hpp"

// What follows when a script exceeds a limit.
namespace tumble::server::lua {

enum class Hook : std::uint8_t { Start, Resume, Join, Leave, Event, Allow, Message, Input, Tick };

/// Suspends a function for the player whose call exceeded a limit, so that nobody can use a whole budget at every
/// tick. `tick` is called for PlayerId::Server.
class Rests {
public:
    [[nodiscard]] bool resting(Hook hook, PlayerId player, const Game& game) const;

    /// Returns the rest's length in seconds, which doubles with each overrun in a row.
    int note_overrun(Hook hook, PlayerId player, const Game& game);
    void note_success(Hook hook, PlayerId player) { rests_.erase({player, hook}); }

private:
    struct Rest {
        Tick until = 0;
        int seconds = 0;
    };

    std::map<std::pair<PlayerId, Hook>, Rest> rests_;
};

/// Joins, leaves and events are never skipped, so they cannot rest. Instead, those that have one cause draw on one
/// allowance, and get a small budget while it is spent. Amounts are in budgets of one call.
class Allowances {
public:
    /// A player twice over, or the owners of an event's two bodies, the lower id first.
    using Cause = std::pair<PlayerId, PlayerId>;

    static constexpr double small_budget = 0.02;

    [[nodiscard]] double budget_of(Cause cause, Tick now) const;
    void charge(Cause cause, Tick now, double used, bool overran);

private:
    /// The tick at which each cause's allowance is whole again, since it earns one budget in each tick.
    std::map<Cause, double> whole_at_;
};

}  // namespace tumble::server::lua
