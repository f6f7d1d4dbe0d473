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
    for (const GroupIndex group : encoded_) caches_[group].newest.store(nullptr, std::memory_order_relaxed);
    encoded_.clear();
    memory_.release();
    while (caches_.size() < frame_.groups().size()) caches_.emplace_back();
    const auto clear = [&](GroupIndex group) {
        if (caches_in_use_.erase(group)) caches_[group].baselines = {};
    };
    for (const GroupIndex group : frame_.groups().dissolved()) clear(group);
    if (frame_.tick() % packed::max_age != 0) return;
    caches_in_use_.for_each([&](GroupIndex group) {
        if (caches_[group].tick + packed::max_age < frame_.tick()) clear(group);
    });
}

ChunkStore::Chunk ChunkStore::chunk(GroupIndex group, Acknowledged acknowledged, bool velocities) {
    GroupCache& cache = caches_[group];
    packed::Ages ages;
    if (const Chunk* found = find(cache, acknowledged, velocities, ages)) return *found;
    const std::scoped_lock lock(cache.encoding);
    // Another thread may have encoded it meanwhile.
    if (const Chunk* found = find(cache, acknowledged, velocities, ages)) return *found;
    return encode(group, acknowledged.since, ages, velocities);
}

const ChunkStore::Chunk* ChunkStore::find(const GroupCache& cache, Acknowledged acknowledged, bool velocities,
                                          packed::Ages& ages) const {
    const Tick now = frame_.tick();
    ages = acknowledged.best_ages(now);
    const Chunk* usable = nullptr;
    std::size_t count = 0;
    for (const Cached* cached = cache.newest.load(std::memory_order_acquire); cached != nullptr;
         cached = cached->older, ++count) {
        if (cached->velocities != velocities) continue;
        const Chunk& chunk = cached->chunk;
        if (chunk.since == acknowledged.since && chunk.ages == ages) return &chunk;
        const bool as_new = usable == nullptr || chunk.ages.age <= usable->ages.age;
        if (as_new && acknowledged.has(chunk.ages, now)) usable = &chunk;
    }
    // A chunk with one baseline can be reused by more of the remaining clients than one with two.
    if (count >= 2 * tailored_chunks) ages.gap = 0;
    return count >= tailored_chunks ? usable : nullptr;
}

const ChunkStore::Chunk& ChunkStore::encode(GroupIndex group, Tick since, packed::Ages ages, bool velocities) {
    thread_local std::vector<packed::Record> records;
    thread_local std::vector<std::uint8_t> encoded;
    records.clear();
    encoded.clear();
    const Tick now = frame_.tick();
    Chunk chunk{.since = since, .ages = ages};
    for (const Group::Member& member : frame_.groups()[group].members) {
        const Frame::Entry& entry = frame_.entry(member.slot);
        if (entry.changed <= since) continue;
        // Only what changed in this very tick is in every client's chunk, and so fit for a baseline.
        records.push_back({entry.packed, entry.changed == now});
        chunk.checksum += entry.packed_checksum;
    }
    packed::Baselines& baselines = caches_[group].baselines;
    baselines.add(now, records);
    packed::write_chunk(encoded, group, records, now, baselines, ages, frame_.quantiser().format(velocities));
    chunk.states = static_cast<std::uint32_t>(records.size());
    return keep(group, {chunk, velocities}, encoded);
}

/// Copies a new chunk to where it will stay, and shows it to the other threads.
const ChunkStore::Chunk& ChunkStore::keep(GroupIndex group, Cached cached, Bytes encoded) {
    GroupCache& cache = caches_[group];
    cache.tick = frame_.tick();
    cached.older = cache.newest.load(std::memory_order_relaxed);
    void* place = nullptr;
    {
        const std::scoped_lock lock(keeping_);
        place = memory_.allocate(sizeof(Cached) + encoded.size(), alignof(Cached));
        if (cached.older == nullptr) encoded_.push_back(group);
        caches_in_use_.insert(group);
    }
    std::uint8_t* data = static_cast<std::uint8_t*>(place) + sizeof(Cached);
    std::ranges::copy(encoded, data);
    cached.chunk.data = data;
    cached.chunk.size = static_cast<std::uint32_t>(encoded.size());
    const Cached* kept = std::construct_at(static_cast<Cached*>(place), cached);
    cache.newest.store(kept, std::memory_order_release);
    return kept->chunk;
}

}  // namespace tumble::server
