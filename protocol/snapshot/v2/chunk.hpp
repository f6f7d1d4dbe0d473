#pragma once

#include "protocol/snapshot/baselines.hpp"
#include "protocol/snapshot/v2/state.hpp"

namespace tumble::packed::v2 {

using Record = BasicRecord<State>;
using Baselines = BasicBaselines<State>;

/// A chunk starts with its ages, in this many bytes. They may be left out if the chunk before it in the part has the
/// same.
inline constexpr std::size_t ages_bytes = 3;

/// Appends a chunk that encodes `records`, which are in order of slot, against the baselines that `ages` names.
/// The client must have those baselines. One that `baselines` lacks is not used.
void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format);

/// Appends a state that uses no baseline, in whole bytes. The body's id is not part of it.
void write_alone(std::vector<std::uint8_t>& out, const State& state, const Format& format);

/// Takes such a state from the front of `bytes`. Empty if it is malformed.
std::optional<State> read_alone(Bytes& bytes, BodyId id, const Format& format);

/// A client's decoder. It must be given every snapshot part that the client acknowledges.
class ChunkReader {
public:
    explicit ChunkReader(const Format& format) : format_(format) {}

    [[nodiscard]] const Format& format() const { return format_; }

    /// Decodes the chunks of one part of a snapshot. The records last until the next call.
    Result<std::span<const Record>> read(Bytes chunks, Tick tick);

private:
    bool read_chunk(Bytes& chunks, Tick tick, Ages ages);

    Format format_;
    GroupBaselines<State> groups_;
    std::vector<Record> records_;
};

}  // namespace tumble::packed::v2
