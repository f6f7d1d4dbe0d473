#include "protocol/snapshot/chunk.hpp"

namespace tumble::packed {
namespace {

// The orders of the Golomb codes.
constexpr int group_order = 6;
constexpr int slot_order = 10;
constexpr int generation_order = 1;
constexpr int gap_order = 2;

constexpr int age_bits = 6;

/// A Rice shift of this much or more is written in five extra bits.
constexpr int long_shift = 8;

/// A position and a rotation, or a velocity and a spin. Their prediction errors tend to be large together.
using Sextet = std::array<Triple, 2>;

/// Writes the differences from the prediction in a Rice code, with one shift for all six.
void write_sextet(BitWriter& writer, const Sextet& actual, const Sextet& predicted) {
    std::array<std::uint32_t, 6> zigzag;
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < zigzag.size(); ++i) {
        const std::int32_t difference = actual[i / 3][i % 3] - predicted[i / 3][i % 3];
        sum += zigzag[i] = static_cast<std::uint32_t>(difference) << 1 ^ static_cast<std::uint32_t>(difference >> 31);
    }
    // With the shift of their mean, no run of zeros is longer than 12.
    const int shift = static_cast<int>(std::bit_width(sum / zigzag.size() / 2));
    shift == 0 ? writer.put(0, 1) : writer.put(2 * std::min(shift, long_shift) - 1, 4);
    if (shift >= long_shift) writer.put(shift, 5);
    for (const std::uint32_t value : zigzag) {
        const int zeros = static_cast<int>(value >> shift);
        writer.put((std::uint64_t{value} << 1 | 1) << zeros, zeros + 1 + shift);
    }
}

Sextet read_sextet(BitReader& reader, const Sextet& predicted, const std::array<std::int32_t, 2>& limits) {
    int shift = reader.get_flag() ? static_cast<int>(reader.get(3)) + 1 : 0;
    if (shift == long_shift) shift = static_cast<int>(reader.get(5));
    Sextet actual;
    for (std::size_t i = 0; i < 6; ++i) {
        const std::int64_t zeros = reader.get_unary();
        const std::int64_t zigzag = zeros << shift | reader.get(shift);
        const std::int64_t value = predicted[i / 3][i % 3] + (zigzag >> 1 ^ -(zigzag & 1));
        actual[i / 3][i % 3] = static_cast<std::int32_t>(std::abs(value) <= limits[i / 3] ? value : reader.refuse());
    }
    return actual;
}

std::int64_t distance_between(const Triple& a, const Triple& b) {
    return std::int64_t{std::abs(a[0] - b[0])} + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

void write_record(BitWriter& writer, const Record& record, const State& base, const Prediction& predicted,
                  const Format& format) {
    const State& state = record.state;
    const bool unusual = !record.kept || state.still != base.still || state.asleep != base.asleep ||
                         state.grounded != base.grounded || state.largest != predicted.largest();
    writer.put_flag(unusual);
    if (unusual) {
        writer.put(state.largest, 2);
        for (const bool flag : {state.still, state.asleep, state.grounded, record.kept}) writer.put_flag(flag);
    }
    const std::array places{predicted.position(false), predicted.position(true)};
    const bool falling = distance_between(state.position, places[1]) < distance_between(state.position, places[0]);
    writer.put_flag(falling);
    write_sextet(writer, {state.position, state.rotation},
                 {places[falling ? 1 : 0], predicted.rotation(state.largest, format)});
    if (format.velocities && !state.still) {
        write_sextet(writer, {state.velocity, state.spin}, {predicted.velocity(falling), predicted.spin()});
    }
}

Record read_record(BitReader& reader, const State& base, const Prediction& predicted, const Format& format) {
    Record record{{.id = base.id,
                   .largest = predicted.largest(),
                   .still = base.still,
                   .asleep = base.asleep,
                   .grounded = base.grounded}};
    State& state = record.state;
    if (reader.get_flag()) {
        state.largest = static_cast<std::uint8_t>(reader.get(2));
        for (bool* flag : {&state.still, &state.asleep, &state.grounded, &record.kept}) *flag = reader.get_flag();
    }
    const bool falling = reader.get_flag();
    const Sextet pose = read_sextet(reader, {predicted.position(falling), predicted.rotation(state.largest, format)},
                                    {max_position, format.max_component()});
    state.position = pose[0];
    state.rotation = pose[1];
    if (format.velocities && !state.still) {
        const Sextet rates = read_sextet(reader, {predicted.velocity(falling), predicted.spin()}, {max_rate, max_rate});
        state.velocity = rates[0];
        state.spin = rates[1];
    }
    return record;
}

}  // namespace

void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format) {
    const auto [baseline, older, oldest, used, successors, present, matched] =
        Matching<State>(records, tick, baselines, ages);
    BitWriter writer(out);
    writer.put_number(group, group_order);
    writer.put(used.age, age_bits);
    if (present != 0) {
        writer.put_number(used.gap, gap_order);
        const bool partial = present + 1 != 1U << baseline.size();
        writer.put_flag(partial);
        if (partial) writer.put(present, static_cast<int>(baseline.size()));
    }
    for (std::size_t old = 0; old < baseline.size(); ++old) {
        if (successors[old] == nullptr) continue;
        const Prediction predicted(baseline[old], find_older(baseline, old, older), ages, format);
        write_record(writer, *successors[old], baseline[old], predicted, format);
    }
    writer.put_number(static_cast<std::uint32_t>(records.size()) - std::popcount(matched), 0);
    for (std::size_t i = 0; i < records.size(); ++i) {
        if ((matched >> i & 1) != 0) continue;
        const BodyId id = records[i].state.id;
        writer.put_number(slot_of(id), slot_order);
        writer.put_number(static_cast<std::uint32_t>(static_cast<std::uint64_t>(id) >> 32), generation_order);
        write_record(writer, records[i], {}, {}, format);
    }
    writer.finish();
}

void write_alone(BitWriter& writer, const State& state, const Format& format) {
    write_record(writer, {state}, {}, {}, format);
}

State read_alone(BitReader& reader, BodyId id, const Format& format) {
    return read_record(reader, {.id = id}, {}, format).state;
}

Result<std::span<const Record>> ChunkReader::read(Bytes chunks, Tick tick) {
    groups_.sweep(tick);
    records_.clear();
    for (BitReader reader(chunks); !reader.at_end(); reader.skip_padding()) {
        if (!read_chunk(reader, tick)) return fail(std::string(bad_chunk));
    }
    return records_;
}

bool ChunkReader::read_chunk(BitReader& reader, Tick tick) {
    const std::size_t first = records_.size();
    Baselines& baselines = groups_[reader.get_number(group_order)];
    if (const std::uint32_t age = reader.get(age_bits); age > 0) {
        const std::span<const State> baseline = baselines.find(tick - age);
        const std::uint32_t gap = reader.get_number(gap_order);
        if (baseline.empty() || gap > max_age - age) return false;
        const Ages ages{static_cast<int>(age), static_cast<int>(gap)};
        const std::span<const State> older = baselines.before(tick - age, ages.gap);
        if (gap > 0 && older.empty()) return false;
        const std::uint32_t present = reader.get_flag() ? reader.get(static_cast<int>(baseline.size())) : ~0U;
        for (std::size_t old = 0; old < baseline.size(); ++old) {
            if ((present >> old & 1) == 0) continue;
            const Prediction predicted(baseline[old], find_older(baseline, old, older), ages, format_);
            records_.push_back(read_record(reader, baseline[old], predicted, format_));
        }
        if (gap > 0) baselines.forget_before(tick - age - gap);
    }
    const std::size_t fresh = reader.get_number(0);
    if (records_.size() - first + fresh > max_chunk_bodies) return false;
    for (std::size_t i = 0; i < fresh; ++i) {
        const std::uint64_t slot = reader.get_number(slot_order);
        const std::uint64_t generation = reader.get_number(generation_order);
        records_.push_back(read_record(reader, {.id = BodyId{generation << 32 | slot}}, {}, format_));
    }
    const std::span<Record> chunk = std::span(records_).subspan(first);
    if (fresh > 0) std::ranges::sort(chunk, {}, [](const Record& record) { return slot_of(record.state.id); });
    baselines.add(tick, chunk);
    return reader.ok();
}

}  // namespace tumble::packed
