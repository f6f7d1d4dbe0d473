// The packed decoder reads a run of snapshots, each of which may be the baseline of the next.
#include "protocol/snapshot/chunk.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {
namespace {

void check_state(const packed::State& state, const packed::Quantiser& quantiser, const packed::Format& format) {
    const PlainState plain = quantiser.restore(state);
    require(std::isfinite(plain.position[0] + plain.velocity[0] + plain.rotation[0] + plain.rotation[3]),
            "every state is finite");
    const packed::Record record{state};
    Buffer chunk;
    write_chunk(chunk, 0, {&record, 1}, 1, {}, {}, format);
    packed::ChunkReader reader(format);
    const auto again = reader.read(chunk, 1);
    require(again && again->size() == 1 && again->front().state == state,
            "what was read can be written and read again");
}

}  // namespace

void run(Bytes bytes) {
    FuzzedDataProvider input(bytes.data(), bytes.size());
    WorldSettings settings;
    settings.rotation_bits = input.ConsumeIntegralInRange<std::uint32_t>(14, 47);
    const packed::Quantiser quantiser(settings);
    packed::Format format = quantiser.format(input.ConsumeBool());
    for (std::int32_t& fall : format.fall) fall = input.ConsumeIntegral<std::int32_t>();

    const Buffer first = some_bytes(input, 64);
    packed::BitReader alone(first);
    static_cast<void>(read_alone(alone, BodyId{1}, format));

    packed::ChunkReader reader(format);
    for (Tick tick = 0; input.remaining_bytes() > 0; tick += input.ConsumeIntegralInRange<Tick>(0, 70)) {
        const auto records = reader.read(some_bytes(input, 255), tick);
        if (!records) return;
        for (const packed::Record& record : *records) check_state(record.state, quantiser, format);
    }
}

}  // namespace tumble::fuzz
