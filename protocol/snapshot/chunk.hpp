#pragma once

#include "protocol/snapshot/baselines.hpp"
#include "protocol/snapshot/bits.hpp"

namespace tumble::packed {

using Record = BasicRecord<State>;
using Baselines = BasicBaselines<State>;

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
    GroupBaselines<State> groups_;
    std::vector<Record> records_;
};

}  // namespace tumble::packed
