// The packed decoder of either version reads a run of snapshots, each of which may be the baseline of the next.
#include "protocol/snapshot/chunk.hpp"
#include "protocol/snapshot/v2/chunk.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {
namespace {

template <class ChunkReader, class State>
void check_state(const State& state, const auto& quantiser, const packed::Format& format) {
    const PlainState plain = quantiser.restore(state);
    require(std::isfinite(plain.position[0] + plain.velocity[0] + plain.rotation[0] + plain.rotation[3]),
            "every state is finite");
    const packed::BasicRecord<State> record{state};
    Buffer chunk;
    write_chunk(chunk, 0, std::span(&record, 1), 1, {}, {}, format);
    ChunkReader reader(format);
    const auto again = reader.read(chunk, 1);
    require(again && again->size() == 1 && again->front().state == state,
            "what was read can be written and read again");
}

template <class ChunkReader>
void read_snapshots(FuzzedDataProvider& input, const auto& quantiser, const packed::Format& format) {
    ChunkReader reader(format);
    for (Tick tick = 0; input.remaining_bytes() > 0; tick += input.ConsumeIntegralInRange<Tick>(0, 70)) {
        const auto records = reader.read(some_bytes(input, 255), tick);
        if (!records) return;
        for (const auto& record : *records) check_state<ChunkReader>(record.state, quantiser, format);
    }
}

}  // namespace

void run(Bytes bytes) {
    FuzzedDataProvider input(bytes.data(), bytes.size());
    WorldSettings settings;
    settings.rotation_bits = input.ConsumeIntegralInRange<std::uint32_t>(14, 47);
    const packed::Quantiser quantiser(settings);
    packed::Format format = quantiser.format(input.ConsumeBool());
    for (std::int32_t& fall : format.fall) fall = input.ConsumeIntegral<std::int32_t>();

    const Buffer first = some_bytes(input, 80);
    if (input.ConsumeBool()) {
        packed::BitReader alone(first);
        static_cast<void>(read_alone(alone, BodyId{1}, format));
        read_snapshots<packed::ChunkReader>(input, quantiser, format);
    } else {
        Bytes alone = first;
        static_cast<void>(packed::v2::read_alone(alone, BodyId{1}, format));
        read_snapshots<packed::v2::ChunkReader>(input, packed::v2::Quantiser(settings), format);
    }
}

}  // namespace tumble::fuzz
