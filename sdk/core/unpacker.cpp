#include "sdk/core/unpacker.hpp"

#include "protocol/snapshot/chunk.hpp"
#include "protocol/snapshot/v2/chunk.hpp"

namespace tumble {
namespace {

bool can_unpack(const Joined& joined) {
    const WorldSettings& settings = joined.world.settings;
    return joined.fall.size() == 3 && settings.position_precision > 0 && settings.rotation_bits >= 14 &&
           settings.rotation_bits <= 47;
}

bool is_still(const packed::State& state) { return state.still; }
bool is_still(const packed::v2::State& state) { return (state.flags & packed::v2::State::still) != 0; }

template <class Quantiser, class ChunkReader, class AloneReader>
class UnpackerOf final : public Unpacker {
public:
    explicit UnpackerOf(const Joined& joined) : quantiser_(joined.world.settings), reader_(format_of(joined)) {}

    Result<void> read_spawned(Bytes bytes, std::span<const BodyInfo> bodies,
                              std::vector<BodyUpdate>& updates) const override {
        AloneReader rest(bytes);
        for (const BodyInfo& body : bodies) {
            const auto state = read_next(rest, body.id);
            if (!state) return fail("a state is malformed");
            updates.push_back(update_of(*state));
        }
        return {};
    }

    Result<void> read_chunks(Bytes bytes, Tick tick, std::vector<BodyUpdate>& updates) override {
        const auto records = reader_.read(bytes, tick);
        if (!records) return fail(records.error().message);
        for (const auto& record : *records) updates.push_back(update_of(record.state));
        return {};
    }

    [[nodiscard]] std::uint32_t packed_checksum(const PlainState& state) const override {
        return checksum_of(quantiser_.quantise(state));
    }

private:
    [[nodiscard]] packed::Format format_of(const Joined& joined) const {
        packed::Format format = quantiser_.format(joined.velocities);
        std::ranges::copy(joined.fall, format.fall.begin());
        return format;
    }

    [[nodiscard]] std::optional<packed::State> read_next(packed::BitReader& rest, BodyId id) const {
        const packed::State state = read_alone(rest, id, reader_.format());
        return rest.ok() ? std::optional(state) : std::nullopt;
    }

    [[nodiscard]] std::optional<packed::v2::State> read_next(Bytes& rest, BodyId id) const {
        return packed::v2::read_alone(rest, id, reader_.format());
    }

    [[nodiscard]] BodyUpdate update_of(const auto& state) const {
        return {quantiser_.restore(state), checksum_of(state), !is_still(state) && !reader_.format().velocities};
    }

    Quantiser quantiser_;
    ChunkReader reader_;
};

}  // namespace

Result<std::unique_ptr<Unpacker>> Unpacker::make(const Joined& joined, Encoding encoding) {
    if (!can_unpack(joined)) return fail("the terms of packing are out of range");
    if (encoding == Encoding::PackedV1)
        return std::make_unique<UnpackerOf<packed::Quantiser, packed::ChunkReader, packed::BitReader>>(joined);
    return std::make_unique<UnpackerOf<packed::v2::Quantiser, packed::v2::ChunkReader, Bytes>>(joined);
}

}  // namespace tumble
