#pragma once

#include <string>
#include <vector>

#include "server/session/player.hpp"
#include "server/world/input_queues.hpp"
#include "server/world/pace.hpp"
#include "server/world/schedule.hpp"
#include "server/world/tick_state.hpp"

namespace tumble::server {

/// A simulation with its players and its schedule. A tick is begin_tick(), TickState::tick() on any thread, publish()
/// and send_snapshots(). Players may come, go and give commands all the while.
class HostedWorld {
public:
    HostedWorld(std::string name, std::unique_ptr<Simulation> sim, const HostSettings& settings, Time now);

    /// Whether it stays when nobody is in it.
    bool lasting = true;
    /// Its players from before a restart, who have not joined it again and still may.
    std::vector<ReturningPlayer> awaited;
    /// Present if it plays a recording.
    std::optional<TickSpan> recording;
    std::optional<Tick> seek_to;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] WorldInfo info() const;
    [[nodiscard]] const SimulationLimits& limits() const { return limits_; }
    [[nodiscard]] const std::vector<Player*>& players() const { return players_; }
    [[nodiscard]] const std::vector<Request>& orders() const { return inbox_; }
    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// Zero while it has a player, awaits one or owes one an answer.
    [[nodiscard]] Duration time_empty(Time now) const;

    struct Load {
        std::size_t moving_bodies = 0;
        std::size_t contacts = 0;
    };

    /// As of its last tick.
    [[nodiscard]] const Load& load() const { return load_; }

    /// `join` has been checked, and has the budget that is granted.
    void join(Player& player, RequestId request, const JoinWorld& join);
    void leave(Player& player);
    void queue(Request order) { inbox_.push_back(std::move(order)); }

    Result<void> take_input(const Player& player, Rank rank, const Inputs& inputs);

    /// Holds a cast's moment to what the player can have been drawing when it sent the command.
    void limit_moment(const Player& player, Command& command) const;

    /// It stops after that many steps besides those that it owes already.
    void pause(std::uint32_t steps);
    void resume();
    [[nodiscard]] bool paused() const { return paused_; }
    /// Whether it is paused and owes no step. It then takes rest() in place of a tick.
    [[nodiscard]] bool halted() const { return paused_ && steps_owed_ == 0; }
    /// The tick that it reaches with the steps that are running or owed.
    [[nodiscard]] Tick promised_tick() const { return ticks_begun_ + steps_owed_; }

    /// Tells its players that it is deleted, and puts them out.
    void evict(bool replaced = false);
    [[nodiscard]] bool evicted() const { return evicted_; }
    std::vector<Request> take_orders() { return std::exchange(inbox_, {}); }

    /// Tells its players if it has halted, gone on, slowed or recovered. Returns the new speed if that has changed.
    std::optional<double> report_status();

    /// Goes on sending what its players lack.
    void rest(Time now);

    /// Whether nobody is there to notice a late tick, and nothing moves.
    [[nodiscard]] bool dormant() const { return players_.empty() && inbox_.empty() && simulation_.at_rest(); }

    /// When its next tick is due.
    [[nodiscard]] Time due() const { return schedule_.due(); }
    /// The same, but dormant worlds wake together, and run a few ticks at a time.
    [[nodiscard]] Time wake_time() const;

    /// Whether the tick that ends now has run into the next. Those that make up for a nap have not.
    [[nodiscard]] bool ends_late(Time now);

    /// Hands the queued orders to the simulation. Returns how many ticks had to be skipped.
    std::uint64_t begin_tick(Time now);
    [[nodiscard]] TickState& simulation() { return simulation_; }

    /// Takes in the step and queues its spawns, events and despawns for the players.
    void publish(Time now);

    /// Sends snapshots to the players whose turn it is, and whatever is queued to all.
    void send_snapshots(Time now);

private:
    std::uint64_t keep_time(Time now);
    /// How many ticks back the player's delay lets it look.
    [[nodiscard]] double reach_of(const Player& player) const;
    [[nodiscard]] bool snapshot_due(const Player& player) const;

    std::string name_;
    WorldSettings settings_;
    double snapshot_rate_;
    double rewind_margin_;  ///< Seconds.
    TickSchedule schedule_;
    Frame frame_;
    ChunkStore chunks_{frame_};
    TickState simulation_;
    std::vector<Request> inbox_;
    InputQueues inputs_{settings_.tick_rate};
    std::vector<Player*> players_;
    Time occupied_;
    Time woke_;
    SimulationLimits limits_ = simulation_.sim->limits();
    Tick ticks_begun_ = frame_.tick();
    std::uint64_t rests_ = 0;
    std::uint64_t steps_owed_ = 0;
    bool paused_ = false;
    bool evicted_ = false;
    Pace pace_;
    Load load_;
    WorldStatus status_;  ///< As its players were last told.
    std::uint64_t excused_ticks_ = 0;
};

}  // namespace tumble::server
