#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/channel/fifo.hpp"
#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/packed_state.hpp"

namespace tumble::packed {

/// The most bodies in a chunk. So many fit one datagram even as plain states.
inline constexpr std::size_t max_chunk_bodies = 13;

/// The oldest that a baseline may be, in ticks.
inline constexpr Tick max_age = 63;

/// A state in a chunk.
struct Record {
    State state;
    bool kept = true;  ///< Whether it is part of the baseline that its chunk leaves.
};

/// The recent baselines of one group of bodies. The two ends keep the same.
class Baselines {
public:
    /// Ticks must not go back. A tick that is already there is left as it is.
    void add(Tick tick, std::span<const Record> records);

    /// In order of slot. Empty if there is none for that tick.
    [[nodiscard]] std::span<const State> find(Tick tick) const;

    void forget_before(Tick tick);
    [[nodiscard]] bool empty() const { return ticks_.empty(); }

private:
    struct Mark {
        Tick tick = 0;
        std::size_t count = 0;  ///< Of states_.
    };

    Fifo<Mark> ticks_;
    Fifo<State> states_;
};

/// Appends the chunk that gives `records`, which are in order of slot, to a client that has those two baselines.
/// One that is not there is done without.
void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format);

/// A state that needs no baseline, without its id.
void write_alone(BitWriter& writer, const State& state, const Format& format);
State read_alone(BitReader& reader, BodyId id, const Format& format);

/// A client's decoder. It must be given every part that the client acknowledges.
class ChunkReader {
public:
    explicit ChunkReader(const Format& format) : format_(format) {}

    [[nodiscard]] const Format& format() const { return format_; }

    /// Decodes the chunks of one part of a snapshot. The records last until the next call.
    Result<std::span<const Record>> read(Bytes chunks, Tick tick);

private:
    bool read_chunk(BitReader& reader, Tick tick);

    Format format_;
    std::unordered_map<std::uint32_t, Baselines> groups_;
    Tick swept_ = 0;
    std::vector<Record> records_;
};

}  // namespace tumble::packed
