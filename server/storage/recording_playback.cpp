#include "server/storage/recording_playback.hpp"

#include <algorithm>
#include <limits>

#include "protocol/message/text.hpp"
#include "server/assets/paths.hpp"
#include "server/physics/saved_world.hpp"
#include "server/storage/encoding.hpp"
#include "server/storage/stored_worlds.hpp"

namespace tumble::server {
namespace {

/// Only what a simulation carried out is recorded, so no limit need refuse anything.
constexpr SimulationLimits replay_limits{.max_bodies = std::numeric_limits<std::size_t>::max(),
                                         .max_contacts = std::numeric_limits<std::size_t>::max(),
                                         .resettable = true};

tl::unexpected<Error> bad_keyframe(Tick tick, const Error& error) {
    return fail("is damaged in its keyframe of tick " + std::to_string(tick) + ": " + escape(error.message));
}

/// A recording is untrusted, so its files are looked for only inside the folder that the user has given.
void locate_files(std::vector<StoredFile>& files, const std::filesystem::path& folder) {
    for (StoredFile& file : files) {
        if (file.path.empty() && !folder.empty() && stays_in_folder(file.info.name, folder))
            file.path = (folder / file.info.name).string();
    }
    std::erase_if(files, [](const StoredFile& file) { return file.path.empty(); });
}

}  // namespace

Result<std::unique_ptr<RecordingPlayback>> RecordingPlayback::open(const std::filesystem::path& file,
                                                                   const std::filesystem::path& scene_folder) {
    std::unique_ptr<RecordingPlayback> playback(new RecordingPlayback(file));
    playback->scene_folder_ = scene_folder;
    return playback->scan().map([&] { return std::move(playback); });
}

Result<void> RecordingPlayback::scan() {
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

bool RecordingPlayback::exact() const { return engine_ == physics::engine_version; }

bool RecordingPlayback::jumps_at(Tick tick) const {
    return !exact() && std::ranges::binary_search(keyframes_, tick, {}, &Keyframe::tick);
}

Result<std::unique_ptr<Simulation>> RecordingPlayback::seek(Tick tick, physics::Workers& workers) {
    tick = std::clamp(tick, first_tick(), last_tick_);
    const Keyframe& keyframe = *std::prev(std::ranges::upper_bound(keyframes_, tick, {}, &Keyframe::tick));
    reader_.go_to(keyframe.offset);
    const tl::expected<Block, ReadStop> block = reader_.next();
    if (!block) return fail(block.error().message);
    Result<RebuiltWorld> rebuilt = read_stored_world(*block).and_then([&](StoredWorld&& stored) {
        strip_to_keyframe(stored);
        locate_files(stored.scene.files, scene_folder_);
        return rebuild_world(std::move(stored), replay_limits);
    });
    if (!rebuilt) return bad_keyframe(keyframe.tick, rebuilt.error());

    std::unique_ptr<Simulation> sim = std::move(rebuilt->world.sim);
    last_same_ = keyframe.tick;
    if (exact() && !rebuilt->exact)
        note_difference(keyframe.tick, "its keyframe does not give the state that was stored");
    read_ahead(keyframe.tick);
    while (sim->tick() < tick) {
        prepare_step(*sim);
        sim->step(workers);
    }
    return sim;
}

void RecordingPlayback::prepare_step(Simulation& sim) {
    verify(sim);
    if (!next_record_ || next_record_->tick != sim.tick() + 1) return;
    for (const RecordedRequest& request : next_record_->requests) {
        const Result<void> done = sim.redo(request);
        if (!done && exact())
            note_difference(next_record_->tick, "a recorded command is refused: " + escape(done.error().message));
    }
}

void RecordingPlayback::verify(const Simulation& sim) {
    if (!next_record_ || next_record_->tick > sim.tick()) return;
    if (next_record_->hash && exact()) {
        ++hashes_compared_;
        if (*next_record_->hash != sim.hash()) note_difference(sim.tick(), "its hash is not the recorded one");
        last_same_ = sim.tick();
    }
    read_ahead(sim.tick());
}

void RecordingPlayback::read_ahead(Tick now) {
    next_record_.reset();
    while (!next_record_ && reader_.offset() < end_offset_) {
        const tl::expected<Block, ReadStop> block = reader_.next();
        if (!block) return note_difference(now + 1, block.error().message, true);
        if (block->kind == BlockKind::StoredWorld) continue;
        Result<TickRecord> record = read_tick_record(*block);
        if (!record) return note_difference(block->tick, "is damaged: " + escape(record.error().message), true);
        next_record_ = std::move(*record);
    }
}

void RecordingPlayback::note_difference(Tick tick, std::string what, bool damage) {
    if (!difference_) difference_ = {tick, last_same_, std::move(what), damage};
}

}  // namespace tumble::server
