#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/channel/fifo.hpp"
#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/packed_state.hpp"

namespace tumble::packed {

/// The most bodies in a chunk. That many fit in one datagram even as plain states.
inline constexpr std::size_t max_chunk_bodies = 13;

/// The oldest that a baseline may be, in ticks.
inline constexpr Tick max_age = 63;

/// One body's state in a chunk.
struct Record {
    State state;
    bool kept = true;  ///< Whether the state becomes part of the baseline for later chunks.
};

/// The recent baselines for delta compression of one group of bodies. Server and client keep identical copies.
class Baselines {
public:
    /// Ticks must not go back. A tick that is already there is left as it is.
    void add(Tick tick, std::span<const Record> records);

    /// The baseline's states, in order of slot. Empty if there is no baseline for that tick.
    [[nodiscard]] std::span<const State> find(Tick tick) const;

    void forget_before(Tick tick);
    [[nodiscard]] bool empty() const { return ticks_.empty(); }

private:
    struct TickEntry {
        Tick tick = 0;
        std::size_t count = 0;  ///< How many of states_ belong to this tick.
    };

    Fifo<TickEntry> ticks_;
    Fifo<State> states_;
};

/// Appends a chunk that encodes `records`, which are in order of slot, against the two baselines that `ages` names.
/// The client must have those baselines. One that `baselines` lacks is not used.
void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format);

/// Writes or reads a state that uses no baseline. The body's id is not part of it.
void write_alone(BitWriter& writer, const State& state, const Format& format);
State read_alone(BitReader& reader, BodyId id, const Format& format);

/// A client's decoder. It must be given every snapshot part that the client acknowledges.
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
    Tick swept_ = 0;  ///< When expired baselines were last dropped from every group.
    std::vector<Record> records_;
};

}  // namespace tumble::packed
