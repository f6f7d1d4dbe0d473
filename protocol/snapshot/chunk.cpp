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

/// Predicts the state at `index` of a baseline. The body is usually at the same index of the older baseline.
Prediction predict(std::span<const State> baseline, std::size_t index, std::span<const State> older, Ages ages,
                   const Format& format) {
    const State& base = baseline[index];
    if (index < older.size() && older[index].id == base.id) return {base, &older[index], ages, format};
    const auto found = std::ranges::find(older, base.id, &State::id);
    return {base, found == older.end() ? nullptr : &*found, ages, format};
}

std::span<const State> baseline_before(const Baselines& baselines, Tick tick, int ticks) {
    return ticks == 0 ? std::span<const State>() : baselines.find(tick - static_cast<Tick>(ticks));
}

}  // namespace

void Baselines::add(Tick tick, std::span<const Record> records) {
    if (!empty() && ticks_.items().back().tick >= tick) return;
    if (tick > max_age) forget_before(tick - max_age);
    const std::size_t before = states_.size();
    for (const Record& record : records) {
        if (record.kept) states_.push(record.state);
    }
    ticks_.push({tick, states_.size() - before});
}

std::span<const State> Baselines::find(Tick tick) const {
    std::size_t end = states_.size();
    for (auto mark = ticks_.items().rbegin(); mark != ticks_.items().rend(); end -= mark++->count) {
        if (mark->tick == tick) return states_.items().subspan(end - mark->count, mark->count);
    }
    return {};
}

void Baselines::forget_before(Tick tick) {
    for (; !empty() && ticks_.front().tick < tick; ticks_.pop()) states_.pop(ticks_.front().count);
}

void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format) {
    const std::span<const State> baseline = baseline_before(baselines, tick, ages.age);
    const std::span<const State> older = baseline_before(baselines, tick - static_cast<Tick>(ages.age), ages.gap);
    std::array<const Record*, max_chunk_bodies> successors{};
    std::uint32_t present = 0;  // Bit i: the baseline's state i has a record in this chunk.
    std::uint32_t matched = 0;  // Bit i: record i has a state in the baseline.
    for (std::size_t old = 0, next = 0; old < baseline.size(); ++old) {
        while (next < records.size() && slot_of(records[next].state.id) < slot_of(baseline[old].id)) ++next;
        if (next == records.size() || records[next].state.id != baseline[old].id) continue;
        successors[old] = &records[next];
        present |= 1U << old;
        matched |= 1U << next;
    }

    BitWriter writer(out);
    writer.put_number(group, group_order);
    writer.put(present == 0 ? 0 : ages.age, age_bits);
    if (present != 0) {
        writer.put_number(older.empty() ? 0 : ages.gap, gap_order);
        const bool partial = present + 1 != 1U << baseline.size();
        writer.put_flag(partial);
        if (partial) writer.put(present, static_cast<int>(baseline.size()));
    }
    for (std::size_t old = 0; old < baseline.size(); ++old) {
        if (successors[old] == nullptr) continue;
        write_record(writer, *successors[old], baseline[old], predict(baseline, old, older, ages, format), format);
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
    if (tick > swept_ + max_age) {
        swept_ = tick;
        for (auto& [group, baselines] : groups_) baselines.forget_before(tick - max_age);
        std::erase_if(groups_, [](const auto& entry) { return entry.second.empty(); });
    }
    records_.clear();
    for (BitReader reader(chunks); !reader.at_end(); reader.skip_padding()) {
        if (!read_chunk(reader, tick)) return fail("a chunk is malformed, or needs a baseline that never came");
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
        const std::span<const State> older = baseline_before(baselines, tick - age, ages.gap);
        if (gap > 0 && older.empty()) return false;
        const std::uint32_t present = reader.get_flag() ? reader.get(static_cast<int>(baseline.size())) : ~0U;
        for (std::size_t old = 0; old < baseline.size(); ++old) {
            if ((present >> old & 1) == 0) continue;
            const Prediction predicted = predict(baseline, old, older, ages, format_);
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
