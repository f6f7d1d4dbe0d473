#pragma once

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
class ChunkStore {
public:
    struct Chunk {
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t checksum = 0;  ///< The sum of the states' checksums.
        std::uint32_t states = 0;
        Tick since = 0;  ///< The chunk holds the members that changed after this tick.
        packed::Ages ages;
    };

    explicit ChunkStore(const Frame& frame) : frame_(frame) {}

    /// Call it after each Frame::apply(). All earlier chunks become invalid.
    void follow();

    Chunk chunk(GroupIndex group, Acknowledged acknowledged, bool velocities);
    [[nodiscard]] Bytes bytes(const Chunk& chunk) const { return Bytes(bytes_).subspan(chunk.offset, chunk.size); }

private:
    struct Cached {
        bool velocities = false;
        Chunk chunk;
    };

    struct GroupCache {
        Tick tick = 0;  ///< The tick that `chunks` were encoded for.
        std::vector<Cached> chunks;
        packed::Baselines baselines;
    };

    Chunk encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities);

    const Frame& frame_;
    std::vector<GroupCache> caches_;  ///< By group.
    IndexSet caches_in_use_;          ///< The groups whose caches hold memory.
    std::vector<std::uint8_t> bytes_;
    std::vector<packed::Record> records_;
};

}  // namespace tumble::server
