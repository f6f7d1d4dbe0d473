#pragma once

#include <atomic>
#include <deque>
#include <memory_resource>
#include <mutex>

#include "protocol/snapshot/v2/chunk.hpp"
#include "server/replication/frame.hpp"

namespace tumble::server {

/// What a client has acknowledged of a group, which is what delta compression may rely on.
struct Acknowledged {
    Tick since = 0;            ///< The client has every change up to this tick.
    std::uint64_t chunks = 0;  ///< Bit i is set if the client has the chunk of tick `since` - i.

    /// Notes that the chunk of that tick has arrived. A chunk older than the newest is ignored.
    void acknowledge(Tick tick);

    [[nodiscard]] packed::Ages best_ages(Tick now, Encoding encoding) const;
    [[nodiscard]] bool has(packed::Ages ages, Tick now) const;

    /// Notes that these baselines were used, after which the client may forget any older ones.
    void use(packed::Ages ages, Tick now, Encoding encoding);
};

/// Encodes a group once a tick for each baseline that clients have, and lets them share the bytes.
/// Between two calls of follow(), several threads may call chunk() at once.
class ChunkStore {
public:
    struct Chunk {
        const std::uint8_t* data = nullptr;  ///< It stays in place until the next follow().
        std::uint32_t size = 0;
        std::uint32_t checksum = 0;  ///< The sum of the states' checksums.
        std::uint32_t states = 0;
        Tick since = 0;  ///< The chunk holds the members that changed after this tick.
        packed::Ages ages;
        std::uint32_t header = 0;  ///< In version 2, its first bytes, which give the ages.

        /// How many of its first bytes may be left out when it follows that chunk in a part.
        [[nodiscard]] std::size_t repeats(const Chunk& previous) const {
            return header != 0 && header == previous.header ? packed::v2::ages_bytes : 0;
        }

        void drop_front(std::size_t count) {
            data += count;
            size -= static_cast<std::uint32_t>(count);
        }
    };

    /// Clients of one kind can share chunks.
    struct Kind {
        Encoding encoding = Encoding::PackedV1;
        bool velocities = false;
        bool operator==(const Kind&) const = default;
    };

    explicit ChunkStore(const Frame& frame) : frame_(frame), caches_(frame.groups().size()) {}

    /// Call it after each Frame::apply(). All earlier chunks become invalid.
    void follow();

    Chunk chunk(GroupIndex group, Acknowledged acknowledged, Kind kind);

private:
    /// A link in a group's list of this tick's chunks. The list is oldest first, since what most clients need tends to
    /// be asked for first. Links are read without a lock, and only `next` ever changes.
    struct Cached {
        Chunk chunk;
        Kind kind;
        std::atomic<const Cached*> next = nullptr;
    };

    struct GroupCache {
        std::atomic<const Cached*> first = nullptr;
        Cached* last = nullptr;
        std::mutex encoding;  ///< Held to add a chunk.
        Tick tick = 0;        ///< When a chunk was last encoded.
        packed::Baselines v1;
        packed::v2::Baselines v2;
    };

    /// Returns a chunk that will do, or else null, and then `ages` are those to encode a new one with.
    const Chunk* find(const GroupCache& cache, Acknowledged acknowledged, Kind kind, packed::Ages& ages) const;
    template <class State>
    const Chunk& encode(GroupIndex group, Tick since, packed::Ages ages, Kind kind,
                        packed::BasicBaselines<State>& baselines);
    const Chunk& keep(GroupIndex group, Chunk chunk, Kind kind, Bytes encoded);

    const Frame& frame_;
    std::deque<GroupCache> caches_;  ///< By group.

    std::mutex keeping_;                          ///< Guards the members below.
    std::pmr::monotonic_buffer_resource memory_;  ///< Holds this tick's chunks.
    std::vector<GroupIndex> encoded_;             ///< The groups that have a chunk in this tick.
    IndexSet caches_in_use_;                      ///< The groups whose caches hold memory.
};

}  // namespace tumble::server
