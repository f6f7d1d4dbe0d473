#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "server/session/checkpointer.hpp"

namespace tumble::server {

/// Owns the running worlds, and gives each its jobs one at a time: ticks, joins, copies for the archive, and at last
/// its destruction.
class WorldScheduler {
public:
    using Work = std::function<void(physics::Workers&)>;
    using Callback = std::function<void()>;

    WorldScheduler(Environment& environment, PlayerRegistry& players, Checkpointer& checkpointer, Counters& counters)
        : environment_(environment), players_(players), checkpointer_(checkpointer), counters_(counters) {}

    /// Called when a world's tick is due. It may evict the world, or run a job in place of the tick.
    std::function<void(World&, Time now)> before_tick;
    /// Called between jobs, when a world's tick has ended.
    std::function<void(World&)> after_tick;

    /// The world runs until it is evicted, and is destroyed when it next wakes after that.
    World& add(std::unique_ptr<World> world);

    /// Starts the ticks that are due.
    void update(Time now);
    [[nodiscard]] Time next_deadline() const;
    /// Sends the world to those who have just joined it, without waiting for its next tick.
    void serve_joins(World& world);
    /// Starts no more ticks or joins.
    void halt() { halted_ = true; }
    [[nodiscard]] bool halted() const { return halted_; }

    /// Runs a job that belongs to no running world, such as building one.
    void run(Work work, Callback done);
    /// Runs a job that has the world to itself. The world must be between jobs.
    void run(World& world, Work work, Callback done);

    /// Whether any job is running.
    [[nodiscard]] bool busy() const { return jobs_ > 0; }
    [[nodiscard]] bool busy(const World& world) const { return entries_.at(&world).busy; }
    /// Calls back once, between two jobs, when the world's running or next job ends or the world is destroyed.
    void after_job(const World& world, Callback callback) {
        entries_.at(&world).waiters.push_back(std::move(callback));
    }

private:
    /// The number orders worlds that wake together, so that a run in virtual time does not depend on addresses.
    using Deadline = std::pair<Time, std::uint64_t>;

    struct Entry {
        std::unique_ptr<World> world;
        Deadline deadline;  ///< Its key in `waiting_`, if it is there.
        bool busy = false;
        bool copy_checked = true;             ///< The checkpointer has been asked since the last tick.
        std::uint64_t ticks_since_joins = 0;  ///< Since the last join job.
        std::vector<Callback> waiters;
    };

    void wake(Entry& entry, Time now);
    void start_next(Entry& entry);
    void start_tick(Entry& entry, Time now);
    void start_joins(Entry& entry);
    bool start_copy(World& world);
    void destroy(Entry& entry);

    Environment& environment_;
    PlayerRegistry& players_;
    Checkpointer& checkpointer_;
    Counters& counters_;
    std::unordered_map<const World*, Entry> entries_;
    std::map<Deadline, Entry*> waiting_;  ///< The worlds that are waiting for their next tick.
    std::uint64_t added_ = 0;
    std::size_t jobs_ = 0;
    bool halted_ = false;
};

}  // namespace tumble::server
