#include "server/replication/chunk_store.hpp"

namespace tumble::server {
namespace {

/// The best number of ticks between the two baselines that a velocity is estimated from. Over fewer, rounding errors
/// swamp the velocity. Over more, it is likelier that a collision has changed it.
constexpr int best_gap = 3;

/// Once a group has this many encodings in one tick, a client reuses a slightly larger one to save server time.
constexpr std::size_t tailored_chunks = 4;

}  // namespace

void Acknowledged::acknowledge(Tick tick) {
    if (tick <= since) return;
    chunks = (tick - since > packed::max_age ? 0 : chunks << (tick - since)) | 1;
    since = tick;
}

packed::Ages Acknowledged::best_ages(Tick now) const {
    if (chunks == 0 || now - since > packed::max_age) return {};
    const auto age = static_cast<int>(now - since);
    const std::uint64_t old_enough = chunks >> best_gap << best_gap;
    const int gap = old_enough != 0 ? std::countr_zero(old_enough) : static_cast<int>(std::bit_width(chunks)) - 1;
    return {age, age + gap <= static_cast<int>(packed::max_age) ? gap : 0};
}

bool Acknowledged::has(packed::Ages ages, Tick now) const {
    const Tick base = now - static_cast<Tick>(ages.age);
    if (ages.age == 0 || base > since) return false;
    const std::uint64_t needed = 1 | std::uint64_t{1} << ages.gap;
    return (chunks >> (since - base) & needed) == needed;
}

void Acknowledged::use(packed::Ages ages, Tick now) {
    if (ages.gap > 0) chunks &= ~std::uint64_t{0} >> (63 - (since + static_cast<Tick>(ages.age + ages.gap) - now));
}

void ChunkStore::follow() {
    bytes_.clear();
    const auto clear = [&](GroupIndex group) {
        if (caches_in_use_.erase(group)) caches_[group] = {};
    };
    for (const GroupIndex group : frame_.groups().dissolved()) clear(group);
    if (frame_.tick() % packed::max_age != 0) return;
    caches_in_use_.for_each([&](GroupIndex group) {
        if (caches_[group].tick + packed::max_age < frame_.tick()) clear(group);
    });
}

ChunkStore::Chunk ChunkStore::chunk(GroupIndex group, Acknowledged acknowledged, bool velocities) {
    if (group >= caches_.size()) caches_.resize(group + 1);
    GroupCache& cache = caches_[group];
    if (std::exchange(cache.tick, frame_.tick()) != frame_.tick()) cache.chunks.clear();
    const Tick now = frame_.tick();
    packed::Ages ages = acknowledged.best_ages(now);
    const Chunk* usable = nullptr;
    for (const Cached& cached : cache.chunks) {
        if (cached.velocities != velocities) continue;
        if (cached.chunk.since == acknowledged.since && cached.chunk.ages == ages) return cached.chunk;
        const bool newer = usable == nullptr || cached.chunk.ages.age < usable->ages.age;
        if (newer && acknowledged.has(cached.chunk.ages, now)) usable = &cached.chunk;
    }
    if (cache.chunks.size() >= tailored_chunks) {
        if (usable != nullptr) return *usable;
        // A chunk with one baseline can be reused by more of the remaining clients than one with two.
        if (cache.chunks.size() >= 2 * tailored_chunks) ages.gap = 0;
    }
    caches_in_use_.insert(group);
    cache.chunks.push_back({velocities, encode(group, acknowledged.since, ages, velocities)});
    return cache.chunks.back().chunk;
}

ChunkStore::Chunk ChunkStore::encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities) {
    const Tick now = frame_.tick();
    Chunk chunk{.offset = static_cast<std::uint32_t>(bytes_.size()), .since = since, .ages = ages};
    records_.clear();
    for (const Group::Member& member : frame_.groups()[group].members) {
        const Frame::Entry& entry = frame_.entry(member.slot);
        if (entry.changed <= since) continue;
        // Only what changed in this very tick is in every client's chunk, and so fit for a baseline.
        records_.push_back({entry.packed, entry.changed == now});
        chunk.checksum += entry.packed_checksum;
    }
    packed::Baselines& baselines = caches_[group].baselines;
    baselines.add(now, records_);
    packed::write_chunk(bytes_, group, records_, now, baselines, ages, frame_.quantiser().format(velocities));
    chunk.states = static_cast<std::uint32_t>(records_.size());
    chunk.size = static_cast<std::uint32_t>(bytes_.size()) - chunk.offset;
    return chunk;
}

}  // namespace tumble::server
