#include "server/rules/overruns.hpp"

#include <algorithm>
#include <cmath>

namespace tumble::server::lua {
namespace {

constexpr int max_rest_seconds = 32;

constexpr double whole_allowance = 64;

/// An overrun is charged more than it used, so that a cause whose every call overruns takes little of the world's time.
constexpr double overrun_charge = 16;

Tick ticks_in(int seconds, const Game& game) {
    return static_cast<Tick>(std::ceil(seconds * game.settings().tick_rate));
}

}  // namespace

bool Rests::resting(Hook hook, PlayerId player, const Game& game) const {
    const auto found = rests_.find({player, hook});
    return found != rests_.end() && game.tick() < found->second.until;
}

int Rests::note_overrun(Hook hook, PlayerId player, const Game& game) {
    // A player cannot end a rest by leaving and joining again, so those of absent players go only once they are over.
    std::erase_if(rests_, [&](const auto& entry) {
        const PlayerId owner = entry.first.first;
        return owner != PlayerId::Server && entry.second.until <= game.tick() && !game.players().contains(owner);
    });
    Rest& rest = rests_[{player, hook}];
    rest.seconds = std::clamp(2 * rest.seconds, 1, max_rest_seconds);
    rest.until = game.tick() + ticks_in(rest.seconds, game);
    return rest.seconds;
}

double Allowances::budget_of(Cause cause, Tick now) const {
    const auto found = whole_at_.find(cause);
    const bool spent = found != whole_at_.end() && found->second - static_cast<double>(now) > whole_allowance - 1;
    return spent ? small_budget : 1;
}

void Allowances::charge(Cause cause, Tick now, double used, bool overran) {
    // What the small budget covers is free.
    if ((!overran && used <= small_budget) || budget_of(cause, now) == small_budget) return;
    const auto tick = static_cast<double>(now);
    std::erase_if(whole_at_, [&](const auto& entry) { return entry.second <= tick; });
    whole_at_.try_emplace(cause, tick).first->second += overran ? overrun_charge : used - small_budget;
}

}  // namespace tumble::server::lua
