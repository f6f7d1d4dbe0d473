#include "server/replication/chunk_store.hpp"

#include <cstring>

namespace tumble::server {
namespace {

/// The best number of ticks between the two baselines that a velocity is estimated from. Over fewer, rounding errors
/// swamp the velocity. Over more, it is likelier that a collision has changed it.
constexpr int best_gap = 3;

/// From there to the third baseline of version 2.
constexpr int best_far_gap = 6;

/// Once a group has this many encodings in one tick, a client reuses a slightly larger one to save server time.
constexpr std::size_t tailored_chunks = 4;

/// The lowest set bit from `best` up, or else the highest. 0 if that is over `most`.
int choose_gap(std::uint64_t chunks, int best, int most) {
    const std::uint64_t old_enough = chunks >> best << best;
    const int gap = old_enough != 0 ? std::countr_zero(old_enough) : static_cast<int>(std::bit_width(chunks)) - 1;
    return gap <= most ? gap : 0;
}

}  // namespace

void Acknowledged::acknowledge(Tick tick) {
    if (tick <= since) return;
    chunks = (tick - since > packed::max_age ? 0 : chunks << (tick - since)) | 1;
    since = tick;
}

packed::Ages Acknowledged::best_ages(Tick now, Encoding encoding) const {
    if (chunks == 0 || now - since > packed::max_age) return {};
    const auto age = static_cast<int>(now - since);
    const auto most = static_cast<int>(packed::max_age) - age;
    const int gap = choose_gap(chunks, best_gap, most);
    if (encoding == Encoding::PackedV1 || gap == 0) return {age, gap};
    return {age, gap, choose_gap(chunks >> gap, best_far_gap, most - gap)};
}

bool Acknowledged::has(packed::Ages ages, Tick now) const {
    const Tick base = now - static_cast<Tick>(ages.age);
    if (ages.age == 0 || base > since) return false;
    const std::uint64_t needed = 1 | std::uint64_t{1} << ages.gap | std::uint64_t{1} << (ages.gap + ages.far_gap);
    return (chunks >> (since - base) & needed) == needed;
}

void Acknowledged::use(packed::Ages ages, Tick now, Encoding encoding) {
    if ((encoding == Encoding::PackedV1 ? ages.gap : ages.far_gap) == 0) return;
    chunks &= ~std::uint64_t{0} >> (63 - (since + static_cast<Tick>(ages.age + ages.gap + ages.far_gap) - now));
}

void ChunkStore::follow() {
    for (const GroupIndex group : encoded_) {
        caches_[group].first.store(nullptr, std::memory_order_relaxed);
        caches_[group].last = nullptr;
    }
    encoded_.clear();
    memory_.release();
    while (caches_.size() < frame_.groups().size()) caches_.emplace_back();
    const auto clear = [&](GroupIndex group) {
        if (!caches_in_use_.erase(group)) return;
        caches_[group].v1 = {};
        caches_[group].v2 = {};
    };
    for (const GroupIndex group : frame_.groups().dissolved()) clear(group);
    if (frame_.tick() % packed::max_age != 0) return;
    caches_in_use_.for_each([&](GroupIndex group) {
        if (caches_[group].tick + packed::max_age < frame_.tick()) clear(group);
    });
}

ChunkStore::Chunk ChunkStore::chunk(GroupIndex group, Acknowledged acknowledged, Kind kind) {
    GroupCache& cache = caches_[group];
    packed::Ages ages;
    if (const Chunk* found = find(cache, acknowledged, kind, ages)) return *found;
    const std::scoped_lock lock(cache.encoding);
    // Another thread may have encoded it meanwhile.
    if (const Chunk* found = find(cache, acknowledged, kind, ages)) return *found;
    return kind.encoding == Encoding::PackedV1 ? encode(group, acknowledged.since, ages, kind, cache.v1)
                                               : encode(group, acknowledged.since, ages, kind, cache.v2);
}

const ChunkStore::Chunk* ChunkStore::find(const GroupCache& cache, Acknowledged acknowledged, Kind kind,
                                          packed::Ages& ages) const {
    const Tick now = frame_.tick();
    ages = acknowledged.best_ages(now, kind.encoding);
    const Chunk* usable = nullptr;
    std::size_t count = 0;
    for (const Cached* cached = cache.first.load(std::memory_order_acquire); cached != nullptr;
         cached = cached->next.load(std::memory_order_acquire)) {
        if (cached->kind.encoding == kind.encoding) ++count;
        if (cached->kind != kind) continue;
        const Chunk& chunk = cached->chunk;
        if (chunk.since == acknowledged.since && chunk.ages == ages) return &chunk;
        if ((usable != nullptr && chunk.ages.age >= usable->ages.age) || !acknowledged.has(chunk.ages, now)) continue;
        // Which older baselines a chunk has makes little difference to its size.
        if (chunk.ages.age == ages.age && chunk.ages.gap != 0) return &chunk;
        usable = &chunk;
    }
    // A chunk with fewer baselines is quicker to encode, and can be reused by more of the remaining clients.
    if (count >= tailored_chunks) ages.far_gap = 0;
    if (count >= 2 * tailored_chunks) ages.gap = 0;
    return count >= tailored_chunks ? usable : nullptr;
}

template <class State>
const ChunkStore::Chunk& ChunkStore::encode(GroupIndex group, Tick since, packed::Ages ages, Kind kind,
                                            packed::BasicBaselines<State>& baselines) {
    constexpr bool first_version = std::is_same_v<State, packed::State>;
    thread_local std::vector<packed::BasicRecord<State>> records;
    thread_local std::vector<std::uint8_t> encoded;
    records.clear();
    encoded.clear();
    const Tick now = frame_.tick();
    Chunk chunk{.since = since, .ages = ages};
    for (const Group::Member& member : frame_.groups()[group].members) {
        const Frame::Entry& entry = frame_.entry(member.slot);
        if (entry.changed <= since) continue;
        // Only what changed in this very tick is in every client's chunk, and so fit for a baseline.
        if constexpr (first_version) {
            records.push_back({frame_.packed().v1(member.slot), entry.changed == now});
        } else {
            records.push_back({frame_.packed().v2(member.slot), entry.changed == now});
        }
        chunk.checksum += entry.checksum(kind.encoding);
    }
    baselines.add(now, records);
    write_chunk(encoded, group, records, now, baselines, ages, frame_.packed().format(kind.velocities));
    if (!first_version) std::memcpy(&chunk.header, encoded.data(), packed::v2::ages_bytes);
    chunk.states = static_cast<std::uint32_t>(records.size());
    return keep(group, chunk, kind, encoded);
}

/// Copies a new chunk to where it will stay, and shows it to the other threads.
const ChunkStore::Chunk& ChunkStore::keep(GroupIndex group, Chunk chunk, Kind kind, Bytes encoded) {
    GroupCache& cache = caches_[group];
    cache.tick = frame_.tick();
    void* place = nullptr;
    {
        const std::scoped_lock lock(keeping_);
        place = memory_.allocate(sizeof(Cached) + encoded.size(), alignof(Cached));
        if (cache.last == nullptr) encoded_.push_back(group);
        caches_in_use_.insert(group);
    }
    std::uint8_t* data = static_cast<std::uint8_t*>(place) + sizeof(Cached);
    std::memcpy(data, encoded.data(), encoded.size());
    chunk.data = data;
    chunk.size = static_cast<std::uint32_t>(encoded.size());
    auto* kept = new (place) Cached{chunk, kind};
    (cache.last == nullptr ? cache.first : cache.last->next).store(kept, std::memory_order_release);
    cache.last = kept;
    return kept->chunk;
}

}  // namespace tumble::server
