#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "server/world/settings.hpp"
#include "server/world/world_client.hpp"

namespace tumble::server {

/// Charges each player for the step time that its bodies and joints cause in one world, and freezes the costliest of a
/// player who is over its budget. docs/server.md gives the rules.
class StepBudget {
public:
    StepBudget(const Limits& limits, double tick_rate) : limits_(limits), tick_seconds_(1 / tick_rate) {}

    /// Pays for the bodies whose owners have left or are awaited. Their payer is the player Server, or the awaited one.
    std::shared_ptr<Account> left_behind = std::make_shared<Account>();

    // On the network thread, as a tick begins.

    /// `exempt` are the players in the world who have no account.
    void begin_tick(const std::set<PlayerId>& exempt);
    /// Call it for each player in the world, unless no account can be over its budget.
    void note_present(const WorldClient& client, Time now);
    /// Call it for the player Server, and for each player that is awaited.
    void note_absent(PlayerId player, Time now);

    // In the tick's job.

    struct Frozen {
        PlayerId payer;
        std::size_t bodies;
    };

    /// Disables the costliest bodies of the last step, of each payer that is over its budget.
    std::vector<Frozen> freeze(Simulation& sim) const;
    /// For the simulation's next step. Empty if there is no budget.
    [[nodiscard]] WorkLimits work_limits() const;
    /// Divides the processor time of the step that has just run among its payers.
    void measure(const Simulation& sim, Duration step_time);
    /// Adds the work of checking a player's commands. Call it after measure().
    void add_work(PlayerId player, physics::Work work);

    /// On the network thread, as the tick ends. `find` gives null for a player that is not in the world.
    /// Returns the latest time until which it has put an account over its budget.
    Time charge(const std::function<const WorldClient*(PlayerId)>& find, Time now);

private:
    enum class Standing : std::uint8_t { Exempt, OverBudget };

    /// What one payer cost in one tick.
    struct Charge {
        double seconds = 0;
        bool cut_off = false;
    };

    [[nodiscard]] bool is(Standing standing, PlayerId payer) const;
    /// What the payer owes for making the tick late, in seconds.
    [[nodiscard]] double penalty_of(const Charge& charge, bool costliest) const;
    /// Returns the account's `over_budget_until`.
    Time pay(Account& account, double seconds, Time now) const;

    const Limits& limits_;
    double tick_seconds_;
    std::map<PlayerId, Standing> standings_;  ///< It leaves out those within their budgets.

    // Of the last step.
    std::map<PlayerId, Charge> charges_;
    double total_seconds_ = 0;
    double unbilled_seconds_ = 0;  ///< For the server's own bodies.
    double seconds_per_work_ = 0;
};

}  // namespace tumble::server
