#pragma once

#include "server/replication/frame.hpp"

namespace tumble::server {

/// What a client is known to have of a group.
struct Knowledge {
    Tick since = 0;            ///< It has every change up to this tick.
    std::uint64_t chunks = 0;  ///< Bit i: it has the chunk of tick `since` - i, to predict from.

    /// Takes in that the chunk of that tick has arrived. An older one than the newest is of no use.
    void acknowledge(Tick tick);

    [[nodiscard]] packed::Ages best_ages(Tick now) const;
    [[nodiscard]] bool has(packed::Ages ages, Tick now) const;

    /// Takes in that these baselines were used. The client may forget what is before the older.
    void use(packed::Ages ages, Tick now);
};

/// Encodes a group once a tick for each baseline that clients have, and lets them share the bytes.
class ChunkStore {
public:
    struct Chunk {
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t checksum = 0;  ///< The sum of its states'.
        std::uint32_t states = 0;
        Tick since = 0;  ///< It holds the members that changed after this tick.
        packed::Ages ages;
    };

    explicit ChunkStore(const Frame& frame) : frame_(frame) {}

    /// Follows each Frame::apply(), and ends the life of every chunk.
    void follow();

    Chunk chunk(GroupIndex group, Knowledge knowledge, bool velocities);
    [[nodiscard]] Bytes bytes(const Chunk& chunk) const { return Bytes(bytes_).subspan(chunk.offset, chunk.size); }

private:
    struct Cached {
        bool velocities = false;
        Chunk chunk;
    };

    struct Shelf {
        Tick tick = 0;  ///< Of the chunks.
        std::vector<Cached> chunks;
        packed::Baselines baselines;
    };

    Chunk encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities);

    const Frame& frame_;
    std::vector<Shelf> shelves_;  ///< By group.
    IndexSet stocked_;            ///< The shelves that hold memory.
    std::vector<std::uint8_t> bytes_;
    std::vector<packed::Record> records_;
};

}  // namespace tumble::server
