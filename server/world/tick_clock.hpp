#pragma once

#include "protocol/message/basics.hpp"
#include "server/world/schedule.hpp"
#include "server/world/speed_meter.hpp"

namespace tumble::server {

/// When a world ticks, whether it is paused, and how well it keeps up. Only the network thread touches it.
///
/// A world is dormant while it has no players and nothing in it moves. Nobody can notice a late tick then, so dormant
/// worlds wake together and run a few ticks at a time.
class TickClock {
public:
    /// `tick` is the simulation's present one.
    TickClock(double tick_rate, Tick tick, Time now)
        : rate_(tick_rate), schedule_(tick_rate, now), speed_(now), ticks_begun_(tick) {}

    /// The tick that the next step starts from.
    [[nodiscard]] Tick next_tick() const { return ticks_begun_; }
    /// The tick that the world reaches with the steps that are running or owed.
    [[nodiscard]] Tick promised_tick() const { return ticks_begun_ + steps_owed_; }

    /// The world stops after that many steps besides those that it owes already.
    void pause(std::uint32_t steps);
    void resume();
    [[nodiscard]] bool paused() const { return paused_; }
    /// Whether the world is paused and owes no step. Its ticks then only send snapshots.
    [[nodiscard]] bool halted() const { return paused_ && steps_owed_ == 0; }

    /// As a fraction of real time. Exactly 1 while the world keeps up.
    [[nodiscard]] double speed() const { return speed_.speed(); }

    [[nodiscard]] Time due() const { return schedule_.due(); }
    /// When to start the next tick: when it is due, or somewhat later in a dormant world.
    [[nodiscard]] Time wake_time(bool dormant) const;

    /// Takes the tick that is due, with a step unless the world is halted. Returns how many ticks had to be skipped.
    std::uint64_t begin_tick(Time now);
    /// Whether the next tick is already due. Ticks that catch up after a dormant world's wait never count as late.
    [[nodiscard]] bool ends_late(bool dormant, Time now);

private:
    double rate_;
    TickSchedule schedule_;
    SpeedMeter speed_;
    Time last_wake_;
    Tick ticks_begun_;
    std::uint64_t steps_owed_ = 0;
    std::uint64_t excused_ticks_ = 0;
    bool paused_ = false;
};

}  // namespace tumble::server
