#include "tumble/replication/chunk_store.hpp"

namespace tumble::server {
namespace {

/// Over fewer ticks, rounding errors swamp the velocity. Over more, it is likelier that a collision has changed it.
constexpr int best_gap = 3;

}  // namespace

void Knowledge::acknowledge(Tick tick) {
    if (tick <= since) return;
    chunks = (tick - since > packed::max_age ? 0 : chunks << (tick - since)) | 1;
    since = tick;
}

packed::Ages Knowledge::ages(Tick now) const {
    if (chunks == 0 || now - since > packed::max_age) return {};
    const auto age = static_cast<int>(now - since);
    const std::uint64_t old_enough = chunks >> best_gap << best_gap;
    const int gap = old_enough != 0 ? std::countr_zero(old_enough) : static_cast<int>(std::bit_width(chunks)) - 1;
    return {age, age + gap <= static_cast<int>(packed::max_age) ? gap : 0};
}

void ChunkStore::follow() {
    bytes_.clear();
    const auto clear = [&](GroupIndex group) {
        if (stocked_.erase(group)) shelves_[group] = {};
    };
    for (const GroupIndex group : frame_.groups().dissolved()) clear(group);
    if (frame_.tick() % packed::max_age != 0) return;
    stocked_.for_each([&](GroupIndex group) {
        if (shelves_[group].tick + packed::max_age < frame_.tick()) clear(group);
    });
}

ChunkStore::Chunk ChunkStore::chunk(GroupIndex group, Knowledge knowledge, bool velocities) {
    if (group >= shelves_.size()) shelves_.resize(group + 1);
    Shelf& shelf = shelves_[group];
    if (std::exchange(shelf.tick, frame_.tick()) != frame_.tick()) shelf.chunks.clear();
    const packed::Ages ages = knowledge.ages(frame_.tick());
    const std::uint64_t key =
        knowledge.since << 13 | static_cast<std::uint64_t>(ages.age << 7 | ages.gap << 1 | (velocities ? 1 : 0));
    for (const Cached& cached : shelf.chunks) {
        if (cached.key == key) return cached.chunk;
    }
    stocked_.insert(group);
    return shelf.chunks.emplace_back(Cached{key, encode(group, knowledge.since, ages, velocities)}).chunk;
}

ChunkStore::Chunk ChunkStore::encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities) {
    const Tick now = frame_.tick();
    Chunk chunk{.offset = static_cast<std::uint32_t>(bytes_.size())};
    records_.clear();
    for (const Group::Member& member : frame_.groups()[group].members) {
        const Frame::Entry& entry = frame_.entry(member.slot);
        if (entry.changed <= since) continue;
        // Only what changed in this very tick is in every client's chunk, and so fit for a baseline.
        records_.push_back({entry.packed, entry.changed == now});
        chunk.checksum += entry.packed_checksum;
    }
    packed::Baselines& baselines = shelves_[group].baselines;
    baselines.add(now, records_);
    packed::write_chunk(bytes_, group, records_, now, baselines, ages, frame_.quantiser().format(velocities));
    chunk.size = static_cast<std::uint32_t>(bytes_.size()) - chunk.offset;
    return chunk;
}

}  // namespace tumble::server
