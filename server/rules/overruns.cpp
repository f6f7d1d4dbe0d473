#include "server/rules/overruns.hpp"

#include <algorithm>
#include <cmath>

namespace tumble::server::lua {
namespace {

constexpr int max_suspension_seconds = 32;

constexpr double full_allowance = 64;

/// An overrun is charged more than it used, so that a cause whose every call overruns takes little of the world's time.
constexpr double overrun_charge = 16;

Tick ticks_in(int seconds, const Game& game) {
    return static_cast<Tick>(std::ceil(seconds * game.settings().tick_rate));
}

}  // namespace

bool Suspensions::is_suspended(Hook hook, PlayerId player, const Game& game) const {
    const auto found = suspensions_.find({player, hook});
    return found != suspensions_.end() && game.tick() < found->second.until;
}

int Suspensions::note_overrun(Hook hook, PlayerId player, const Game& game) {
    // Leaving and joining again must not end a suspension, so an absent player's is dropped only once it is over.
    std::erase_if(suspensions_, [&](const auto& entry) {
        const PlayerId owner = entry.first.first;
        return owner != PlayerId::Server && entry.second.until <= game.tick() && !game.players().contains(owner);
    });
    Suspension& suspension = suspensions_[{player, hook}];
    suspension.seconds = std::clamp(2 * suspension.seconds, 1, max_suspension_seconds);
    suspension.until = game.tick() + ticks_in(suspension.seconds, game);
    return suspension.seconds;
}

double Allowances::budget_of(Cause cause, Tick now) const {
    const auto found = full_at_.find(cause);
    const bool spent = found != full_at_.end() && found->second - static_cast<double>(now) > full_allowance - 1;
    return spent ? small_budget : 1;
}

void Allowances::charge(Cause cause, Tick now, double used, bool overran) {
    // What the small budget covers is free.
    if ((!overran && used <= small_budget) || budget_of(cause, now) == small_budget) return;
    const auto tick = static_cast<double>(now);
    std::erase_if(full_at_, [&](const auto& entry) { return entry.second <= tick; });
    full_at_.try_emplace(cause, tick).first->second += overran ? overrun_charge : used - small_budget;
}

}  // namespace tumble::server::lua
