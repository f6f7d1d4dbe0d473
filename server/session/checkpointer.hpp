#pragma once

#include <unordered_map>

#include "server/session/player_registry.hpp"
#include "server/world/world.hpp"

namespace tumble::server {

/// Decides when a host's worlds are copied for its archive. It does nothing until it is given an archive.
///
/// A copy is made between two ticks: begin_copy(), fill_copy() in a job, and end_copy().
class Checkpointer {
public:
    Checkpointer(const StorageSettings& settings, PlayerRegistry& players);

    /// Call it before any world is made. The archive must outlive the checkpointer.
    void store_in(Archive& archive) { archive_ = &archive; }

    /// Starts a new world's recording, and makes its first copy. Any thread may call it. A `restored` world has a
    /// checkpoint already. Returns null if nothing is stored.
    [[nodiscard]] std::shared_ptr<WorldCopy> first_copy(World& world, bool restored) const;
    /// Stores that first copy, and from now on the world's later ones.
    void add(World& world, const std::shared_ptr<WorldCopy>& first, Time now);
    /// Deletes what is stored of the world.
    void erase(const World& world);

    /// Hands over what the last tick has recorded.
    void take_record(World& world);

    /// The copy that the world's next checkpoint will fill, for a tick's job to prepare. Null if it is not free.
    [[nodiscard]] std::shared_ptr<WorldCopy> next_copy(const World& world) const;

    /// Call it after every tick. Null unless a copy is due.
    std::shared_ptr<WorldCopy> begin_copy(World& world, Time now);
    static void fill_copy(World& world, WorldCopy& copy);
    void end_copy(std::shared_ptr<WorldCopy> copy) { archive_->keep(std::move(copy)); }

    /// Makes a checkpoint here and now, and ends the recording on the same state. The world must be between jobs.
    void save(World& world);
    [[nodiscard]] bool stores(const World& world) const { return entries_.contains(&world); }

    /// Logs and counts what the archive has done.
    void poll(Environment& environment, Counters& counters);

private:
    struct Entry {
        std::shared_ptr<WorldCopy> copy;
        Time due;
        std::uint64_t periods = 0;  ///< How many have passed.
    };

    void describe(const World& world, WorldCopy& copy) const;

    Archive* archive_ = nullptr;
    PlayerRegistry& players_;
    bool record_;
    /// The shorter of the intervals for checkpoints and keyframes. The other is rounded down to a multiple of it.
    Duration period_;
    std::uint64_t periods_per_checkpoint_;
    std::uint64_t periods_per_keyframe_;
    std::unordered_map<const World*, Entry> entries_;
};

}  // namespace tumble::server
