#include "server/replication/chunk_store.hpp"

namespace tumble::server {
namespace {

/// Over fewer ticks, rounding errors swamp the velocity. Over more, it is likelier that a collision has changed it.
constexpr int best_gap = 3;

/// Past this many chunks of a group in one tick, a client takes a slightly larger one to spare the server another.
constexpr std::size_t tailored_chunks = 4;

}  // namespace

void Knowledge::acknowledge(Tick tick) {
    if (tick <= since) return;
    chunks = (tick - since > packed::max_age ? 0 : chunks << (tick - since)) | 1;
    since = tick;
}

packed::Ages Knowledge::best_ages(Tick now) const {
    if (chunks == 0 || now - since > packed::max_age) return {};
    const auto age = static_cast<int>(now - since);
    const std::uint64_t old_enough = chunks >> best_gap << best_gap;
    const int gap = old_enough != 0 ? std::countr_zero(old_enough) : static_cast<int>(std::bit_width(chunks)) - 1;
    return {age, age + gap <= static_cast<int>(packed::max_age) ? gap : 0};
}

bool Knowledge::has(packed::Ages ages, Tick now) const {
    const Tick base = now - static_cast<Tick>(ages.age);
    if (ages.age == 0 || base > since) return false;
    const std::uint64_t needed = 1 | std::uint64_t{1} << ages.gap;
    return (chunks >> (since - base) & needed) == needed;
}

void Knowledge::use(packed::Ages ages, Tick now) {
    if (ages.gap > 0) chunks &= ~std::uint64_t{0} >> (63 - (since + static_cast<Tick>(ages.age + ages.gap) - now));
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
    const Tick now = frame_.tick();
    packed::Ages ages = knowledge.best_ages(now);
    const Chunk* usable = nullptr;
    for (const Cached& cached : shelf.chunks) {
        if (cached.velocities != velocities) continue;
        if (cached.chunk.since == knowledge.since && cached.chunk.ages == ages) return cached.chunk;
        const bool newer = usable == nullptr || cached.chunk.ages.age < usable->ages.age;
        if (newer && knowledge.has(cached.chunk.ages, now)) usable = &cached.chunk;
    }
    if (shelf.chunks.size() >= tailored_chunks) {
        if (usable != nullptr) return *usable;
        // One baseline suits more of the clients to come than two.
        if (shelf.chunks.size() >= 2 * tailored_chunks) ages.gap = 0;
    }
    stocked_.insert(group);
    shelf.chunks.push_back({velocities, encode(group, knowledge.since, ages, velocities)});
    return shelf.chunks.back().chunk;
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
    packed::Baselines& baselines = shelves_[group].baselines;
    baselines.add(now, records_);
    packed::write_chunk(bytes_, group, records_, now, baselines, ages, frame_.quantiser().format(velocities));
    chunk.states = static_cast<std::uint32_t>(records_.size());
    chunk.size = static_cast<std::uint32_t>(bytes_.size()) - chunk.offset;
    return chunk;
}

}  // namespace tumble::server
