#include "tumble/storage/playback.hpp"

#include <algorithm>
#include <limits>

#include "tumble/physics/saved_world.hpp"
#include "tumble/protocol/message/text.hpp"
#include "tumble/storage/encoding.hpp"
#include "tumble/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

/// Only what a room carried out is recorded, so no limit need refuse anything.
constexpr RoomLimits replay_limits{.max_bodies = std::numeric_limits<std::size_t>::max(),
                                   .max_contacts = std::numeric_limits<std::size_t>::max(),
                                   .resettable = true};

tl::unexpected<Error> bad_keyframe(Tick tick, const Error& error) {
    return fail("is damaged in its keyframe of tick " + std::to_string(tick) + ": " + escape(error.message));
}

}  // namespace

Result<std::unique_ptr<Playback>> Playback::open(const std::filesystem::path& file) {
    std::unique_ptr<Playback> playback(new Playback(file));
    return playback->scan().map([&] { return std::move(playback); });
}

Result<void> Playback::scan() {
    keyframes_ = {{0, reader_.offset()}};
    tl::expected<Block, ReadStop> block = reader_.next();
    if (!block) return fail(block.error().message + (reader_.offset() > 0 ? ", before its first state" : ""));
    const Result<StoredWorld> first = read_stored_world(*block);
    if (!first) return bad_keyframe(block->tick, first.error());
    world_ = first->name;
    engine_ = first->engine;
    last_tick_ = keyframes_.front().tick = first->tick;

    for (;;) {
        end_offset_ = reader_.offset();
        if (block = reader_.next(); !block) {
            ending_ = block.error();
            return {};
        }
        const bool keyframe = block->kind == BlockKind::StoredWorld;
        const bool follows = block->tick > last_tick_ || (keyframe && block->tick == last_tick_);
        if (!follows || block->tick - last_tick_ > longest_unrecorded + 1) {
            ending_ = {ReadStop::Cause::Damaged,
                       "is damaged at byte " + std::to_string(end_offset_) + ", where its ticks jump"};
            return {};
        }
        if (keyframe) keyframes_.push_back({block->tick, end_offset_});
        last_tick_ = block->tick;
    }
}

bool Playback::exact() const { return engine_ == physics::engine_version; }

bool Playback::jumps_at(Tick tick) const {
    return !exact() && std::ranges::binary_search(keyframes_, tick, {}, &Keyframe::tick);
}

Result<std::unique_ptr<Room>> Playback::seek(Tick tick, physics::Workers& workers) {
    tick = std::clamp(tick, first_tick(), last_tick_);
    const Keyframe& keyframe = *std::prev(std::ranges::upper_bound(keyframes_, tick, {}, &Keyframe::tick));
    reader_.go_to(keyframe.offset);
    const tl::expected<Block, ReadStop> block = reader_.next();
    if (!block) return fail(block.error().message);
    Result<RebuiltWorld> rebuilt = read_stored_world(*block).and_then([](StoredWorld&& stored) {
        strip_to_keyframe(stored);
        return rebuild_world(std::move(stored), replay_limits);
    });
    if (!rebuilt) return bad_keyframe(keyframe.tick, rebuilt.error());

    std::unique_ptr<Room> room = std::move(rebuilt->world.room);
    last_same_ = keyframe.tick;
    if (exact() && !rebuilt->exact) differ(keyframe.tick, "its keyframe does not give the state that was stored");
    read_ahead(keyframe.tick);
    while (room->tick() < tick) {
        prepare_step(*room);
        room->step(workers);
    }
    return room;
}

void Playback::prepare_step(Room& room) {
    verify(room);
    if (!coming_ || coming_->tick != room.tick() + 1) return;
    for (const Deed& deed : coming_->deeds) {
        const Result<void> done = room.redo(deed);
        if (!done && exact()) differ(coming_->tick, "a recorded command is refused: " + escape(done.error().message));
    }
}

void Playback::verify(const Room& room) {
    if (!coming_ || coming_->tick > room.tick()) return;
    if (coming_->hash && exact()) {
        ++hashes_compared_;
        if (*coming_->hash != room.hash()) differ(room.tick(), "its hash is not the recorded one");
        last_same_ = room.tick();
    }
    read_ahead(room.tick());
}

void Playback::read_ahead(Tick now) {
    coming_.reset();
    while (!coming_ && reader_.offset() < end_offset_) {
        const tl::expected<Block, ReadStop> block = reader_.next();
        if (!block) return differ(now + 1, block.error().message, true);
        if (block->kind == BlockKind::StoredWorld) continue;
        Result<TickRecord> record = read_tick_record(*block);
        if (!record) return differ(block->tick, "is damaged: " + escape(record.error().message), true);
        coming_ = std::move(*record);
    }
}

void Playback::differ(Tick tick, std::string what, bool damage) {
    if (!difference_) difference_ = {tick, last_same_, std::move(what), damage};
}

}  // namespace tumble::server
