#pragma once

#include <atomic>
#include <deque>
#include <memory_resource>
#include <mutex>

#include "server/replication/frame.hpp"

namespace tumble::server {

/// What a client has acknowledged of a group, which is what delta compression may rely on.
struct Acknowledged {
    Tick since = 0;            ///< The client has every change up to this tick.
    std::uint64_t chunks = 0;  ///< Bit i is set if the client has the chunk of tick `since` - i.

    /// Notes that the chunk of that tick has arrived. A chunk older than the newest is ignored.
    void acknowledge(Tick tick);

    [[nodiscard]] packed::Ages best_ages(Tick now) const;
    [[nodiscard]] bool has(packed::Ages ages, Tick now) const;

    /// Notes that these baselines were used, after which the client may forget any older ones.
    void use(packed::Ages ages, Tick now);
};

/// Encodes a group once a tick for each baseline that clients have, and lets them share the bytes.
/// Between two calls of follow(), several threads may call chunk() and bytes() at once.
class ChunkStore {
public:
    struct Chunk {
        const std::uint8_t* data = nullptr;  ///< It stays in place until the next follow().
        std::uint32_t size = 0;
        std::uint32_t checksum = 0;  ///< The sum of the states' checksums.
        std::uint32_t states = 0;
        Tick since = 0;  ///< The chunk holds the members that changed after this tick.
        packed::Ages ages;
    };

    explicit ChunkStore(const Frame& frame) : frame_(frame), caches_(frame.groups().size()) {}

    /// Call it after each Frame::apply(). All earlier chunks become invalid.
    void follow();

    Chunk chunk(GroupIndex group, Acknowledged acknowledged, bool velocities);
    [[nodiscard]] static Bytes bytes(const Chunk& chunk) { return {chunk.data, chunk.size}; }

private:
    /// A link in a group's list of this tick's chunks. It never changes once it is in the list.
    struct Cached {
        Chunk chunk;
        bool velocities = false;
        const Cached* older = nullptr;
    };

    struct GroupCache {
        std::atomic<const Cached*> newest = nullptr;  ///< Read without the lock.
        std::mutex encoding;                          ///< Held to add a chunk.
        Tick tick = 0;                                ///< When a chunk was last encoded.
        packed::Baselines baselines;
    };

    /// Returns a chunk that will do, or else null, and then `ages` are those to encode a new one with.
    const Chunk* find(const GroupCache& cache, Acknowledged acknowledged, bool velocities, packed::Ages& ages) const;
    const Chunk& encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities);
    const Chunk& keep(GroupIndex group, Cached cached, Bytes encoded);

    const Frame& frame_;
    std::deque<GroupCache> caches_;  ///< By group.

    std::mutex keeping_;                          ///< Guards the members below.
    std::pmr::monotonic_buffer_resource memory_;  ///< Holds this tick's chunks.
    std::vector<GroupIndex> encoded_;             ///< The groups that have a chunk in this tick.
    IndexSet caches_in_use_;                      ///< The groups whose caches hold memory.
};

}  // namespace tumble::server
