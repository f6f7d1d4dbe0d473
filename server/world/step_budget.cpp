#include "server/world/step_budget.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

/// The time by which a payer makes a tick late counts this many times. With the default budget, a payer can thus take
/// 0.6 s from a world at once, and a sixteenth of its time in the long run.
constexpr double lateness_factor = 8;
/// A payer that takes less than this share of a tick is never blamed for lateness.
constexpr double least_blamed_share = 0.1;

/// Of a payer that is over its budget, as shares of that budget: what stays unfrozen, and the most that a step may
/// take.
constexpr double unfrozen_share = 0.1, over_budget_share = 0.5;

physics::Work work_in(double seconds, double seconds_per_work = physics::seconds_per_work) {
    return static_cast<physics::Work>(seconds / seconds_per_work);
}

}  // namespace

void StepBudget::begin_tick(const std::set<PlayerId>& exempt) {
    standings_.clear();
    for (const PlayerId player : exempt) standings_[player] = Standing::Exempt;
}

void StepBudget::note_present(const WorldClient& client, Time now) {
    if (client.account && client.over_budget_until() > now) standings_[client.id] = Standing::OverBudget;
}

void StepBudget::note_absent(PlayerId player, Time now) {
    if (left_behind->over_budget_until > now) standings_[player] = Standing::OverBudget;
}

bool StepBudget::is(Standing standing, PlayerId payer) const {
    const auto found = standings_.find(payer);
    return found != standings_.end() && found->second == standing;
}

std::vector<StepBudget::Frozen> StepBudget::freeze(Simulation& sim) const {
    std::vector<Frozen> frozen;
    for (const auto& [payer, standing] : standings_) {
        if (standing != Standing::OverBudget) continue;
        const double kept_seconds = unfrozen_share * limits_.step_share * tick_seconds_;
        const std::vector<BodyId> bodies =
            sim.costliest_bodies(payer, work_in(kept_seconds, std::max(seconds_per_work_, physics::seconds_per_work)));
        for (const BodyId body : bodies) {
            sim.apply(Set{.body = body, .velocity = Vec3{}, .angular_velocity = Vec3{}, .enabled = false},
                      PlayerId::Server);
        }
        if (!bodies.empty()) frozen.push_back({payer, bodies.size()});
    }
    return frozen;
}

WorkLimits StepBudget::work_limits() const {
    if (limits_.step_share == 0) return {};
    return [this](PlayerId payer) {
        if (is(Standing::Exempt, payer)) return physics::WorkMeter::no_limit;
        const double usual = limits_.step_milliseconds / 1000;
        const double reduced = over_budget_share * limits_.step_share * tick_seconds_;
        return work_in(is(Standing::OverBudget, payer) ? std::min(reduced, usual) : usual);
    };
}

void StepBudget::measure(const Simulation& sim, Duration step_time) {
    charges_.clear();
    total_seconds_ = unbilled_seconds_ = to_seconds(step_time);
    const std::vector<physics::WorkMeter::Bill> bills = sim.meter().bills();
    if (bills.empty()) return;
    seconds_per_work_ = total_seconds_ / static_cast<double>(sim.meter().total());
    for (const auto& [payer, work, cut_off] : bills) {
        const double seconds = static_cast<double>(work) * seconds_per_work_;
        charges_[PlayerId{payer}] = {seconds, cut_off.has_value()};
        unbilled_seconds_ -= seconds;
    }
}

void StepBudget::add_work(PlayerId player, physics::Work work) {
    const double seconds = static_cast<double>(work) * physics::seconds_per_work;
    charges_[player].seconds += seconds;
    total_seconds_ += seconds;
}

double StepBudget::penalty_of(const Charge& charge, bool costliest) const {
    if (charge.cut_off) return limits_.step_burst_seconds;
    const bool blamed =
        costliest && charge.seconds >= least_blamed_share * tick_seconds_ && unbilled_seconds_ < tick_seconds_;
    return blamed ? lateness_factor * std::clamp(total_seconds_ - tick_seconds_, 0.0, charge.seconds) : 0;
}

Time StepBudget::charge(const std::function<const WorldClient*(PlayerId)>& find, Time now) {
    if (limits_.step_share == 0) charges_.clear();
    Time until;
    const auto costliest =
        std::ranges::max_element(charges_, {}, [](const auto& entry) { return entry.second.seconds; });
    for (const auto& [payer, owed] : charges_) {
        const double penalty = penalty_of(owed, payer == costliest->first);
        const WorldClient* client = find(payer);
        Account* account = client != nullptr ? client->account.get() : left_behind.get();
        if (account != nullptr) until = std::max(until, pay(*account, owed.seconds + penalty, now));
        // Many players may share an address, so it pays only the penalty.
        if (client != nullptr && client->address_account && penalty > 0)
            until = std::max(until, pay(*client->address_account, penalty, now));
    }
    charges_.clear();
    return until;
}

/// An account that has used its whole burst is over its budget until half of that has come back.
Time StepBudget::pay(Account& account, double seconds, Time now) const {
    const RateLimiter::Rate rate = limits_.step_rate();
    // The debt is capped, so that no mishap bars a player for long.
    account.step_time.pay(std::min(seconds, 2 * rate.burst - account.step_time.spent(rate, now)), rate, now);
    const double spent = account.step_time.spent(rate, now);
    if (spent >= rate.burst) account.over_budget_until = now + from_seconds((spent - rate.burst / 2) / rate.per_second);
    return account.over_budget_until;
}

}  // namespace tumble::server
