#include "protocol/snapshot/v2/chunk.hpp"

#include "protocol/channel/prefetch.hpp"
#include "protocol/snapshot/v2/chunk_coder.hpp"
#include "protocol/snapshot/v2/range_coder.hpp"

namespace tumble::packed::v2 {
namespace {

constexpr std::uint8_t ages_mark = 0xFC;

void write_matched(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records,
                   const Matching<State>& matching, const Format& format) {
    for (const std::span<const State> states : {matching.baseline, matching.older, matching.oldest})
        prefetch(states.data(), states.size_bytes());
    const int ages = matching.ages.far_gap << 12 | matching.ages.gap << 6 | matching.ages.age;
    out.push_back(static_cast<std::uint8_t>(ages_mark | ages >> 16));
    out.push_back(static_cast<std::uint8_t>(ages >> 8));
    out.push_back(static_cast<std::uint8_t>(ages));
    RangeWriter writer(out);
    write_records(writer, group, records, matching, format);
    writer.finish();
}

}  // namespace

void write_chunk(std::vector<std::uint8_t>& out, std::uint32_t group, std::span<const Record> records, Tick tick,
                 const Baselines& baselines, Ages ages, const Format& format) {
    const std::size_t start = out.size();
    write_matched(out, group, records, {records, tick, baselines, ages}, format);
    // A group is only sure to fit in a datagram at the size of plain states. If bad predictions have made the chunk
    // larger than that, it is encoded again without baselines.
    if (out.size() - start <= records.size() * sizeof(PlainState)) return;
    out.resize(start);
    write_matched(out, group, records, {records, tick, baselines, {}}, format);
}

void write_alone(std::vector<std::uint8_t>& out, const State& state, const Format& format) {
    const Record record{state};
    RangeWriter writer(out);
    RecordCoder(writer, format).alone(record);
    writer.finish();
}

std::optional<State> read_alone(Bytes& bytes, BodyId id, const Format& format) {
    Record record{{.id = id}};
    RangeReader reader(bytes);
    RecordCoder(reader, format).alone(record);
    return reader.finish(bytes) ? std::optional(record.state) : std::nullopt;
}

Result<std::span<const Record>> ChunkReader::read(Bytes chunks, Tick tick) {
    groups_.sweep(tick);
    records_.clear();
    for (Ages ages; !chunks.empty();) {
        if (chunks.size() >= ages_bytes && chunks[0] >= ages_mark) {
            const int bits = chunks[0] << 16 | chunks[1] << 8 | chunks[2];
            ages = {bits & 63, bits >> 6 & 63, bits >> 12 & 63};
            chunks = chunks.subspan(ages_bytes);
        }
        if (!read_chunk(chunks, tick, ages)) return fail(std::string(bad_chunk));
    }
    return records_;
}

bool ChunkReader::read_chunk(Bytes& chunks, Tick tick, Ages ages) {
    const std::size_t first = records_.size();
    RangeReader reader(chunks);
    RecordCoder coder(reader, format_);
    Baselines& baselines = groups_[code_number(reader, group_number_order, 0)];
    std::uint32_t members = some_fresh;
    if (ages.age > 0) {
        const std::span<const State> baseline = baselines.before(tick, ages.age);
        const std::span<const State> older = baselines.before(tick - ages.age, ages.gap);
        const std::span<const State> oldest = baselines.before(tick - ages.age - ages.gap, ages.far_gap);
        const Tick oldest_age = ages.age + ages.gap + ages.far_gap;
        if (baseline.empty() || (ages.gap > 0 && older.empty()) || (ages.far_gap > 0 && oldest.empty()) ||
            oldest_age > max_age)
            return false;
        members = code_symbol<Table::Members>(reader, 0, 0);
        const std::uint32_t present =
            (members & some_absent) != 0 ? reader.bits(static_cast<int>(baseline.size()), 0) : ~0U;
        for (std::size_t i = 0; i < baseline.size(); ++i) {
            if ((present >> i & 1) != 0) coder.successor(records_.emplace_back(), {baseline, older, oldest}, i, ages);
        }
        if (ages.far_gap > 0) baselines.forget_before(tick - oldest_age);
    }
    const std::size_t fresh = (members & some_fresh) != 0 ? reader.bits(fresh_count_bits, 0) : 0;
    if (records_.size() - first + fresh > max_chunk_bodies) return false;
    for (std::size_t i = 0; i < fresh; ++i) coder.alone(records_.emplace_back(Record{{.id = code_id(reader, {})}}));
    const std::span<Record> chunk = std::span(records_).subspan(first);
    if (fresh > 0) std::ranges::sort(chunk, {}, [](const Record& record) { return slot_of(record.state.id); });
    baselines.add(tick, chunk);
    return reader.finish(chunks);
}

}  // namespace tumble::packed::v2
