#pragma once

#include <unordered_map>

#include "server/world/archive.hpp"
#include "server/world/counters.hpp"
#include "server/world/hosted_world.hpp"

namespace tumble::server {

/// Decides when a host's worlds are copied for its archive, and knows its players again after a restart.
///
/// A copy is made between two ticks: begin_copy(), fill_copy() on any thread, and end_copy().
class Checkpointer {
public:
    using Players = std::unordered_map<PlayerId, Player>;

    /// `players` are the host's, and must outlive it, as must the archive.
    Checkpointer(const StorageSettings& settings, Archive& archive, const Players& players, Time now);

    /// Stores a new world at once. A restored one has a checkpoint already.
    void adopt(HostedWorld& world, bool restored, Time now);
    /// Deletes what is stored of it.
    void forget(const HostedWorld& world);

    /// Hands over what the last tick has recorded.
    void take_record(HostedWorld& world);

    /// Call it after every tick. Null unless one is due.
    std::shared_ptr<WorldCopy> begin_copy(HostedWorld& world, Time now);
    static void fill_copy(TickState& simulation, WorldCopy& copy);
    void end_copy(std::shared_ptr<WorldCopy> copy) { archive_.keep(std::move(copy)); }

    /// Makes a checkpoint here and now, and ends the recording on the same state.
    void save(HostedWorld& world);

    /// Logs and counts what the archive has done.
    void hear_news(Environment& environment, Counters& counters);

    /// The id that a client with this identity had before the restart, if it may still have it and nobody does.
    [[nodiscard]] std::optional<PlayerId> recognise(const std::string& identity) const;
    /// From now on it is a stranger.
    void estrange(const std::string& identity) { returning_.erase(identity); }
    /// True once, when the time to return is over.
    bool stop_waiting(Time now);

    /// Sees to it that no later start gives out an id up to this one, or a good way beyond.
    void reserve_ids(std::uint64_t last_used);

private:
    struct Entry {
        std::shared_ptr<WorldCopy> copy = std::make_shared<WorldCopy>();
        Time due;
        std::uint64_t copies = 0;  ///< That have come due.
    };

    void describe(const HostedWorld& world, WorldCopy& copy) const;

    Archive& archive_;
    const Players& players_;
    bool record_;
    Duration period_;  ///< The shorter of the two intervals. The other is rounded down to a whole number of these.
    std::uint64_t periods_per_checkpoint_;
    std::uint64_t periods_per_keyframe_;
    std::unordered_map<const HostedWorld*, Entry> entries_;

    std::unordered_map<std::string, PlayerId> returning_;  ///< By identity.
    Time returns_end_;
    std::uint64_t reserved_ = 0;
};

}  // namespace tumble::server
