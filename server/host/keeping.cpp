// The part of Worlds that deals with an archive.

#include <algorithm>

#include "tumble/host/worlds.hpp"
#include "tumble/protocol/message/text.hpp"

namespace tumble::server {
namespace {

Result<void> restore_rules(const std::string& saved, HostedWorld* world) {
    if (saved.empty()) return {};
    if (Umpire* umpire = world->simulation().umpire.get()) return umpire->restore(saved);
    // Its next checkpoint would lose their state.
    return fail("it had rules in C++, which this program lacks");
}

}  // namespace

Result<void> Worlds::restore(Archive& archive, Legacy legacy) {
    keeper_.emplace(settings_.storage, archive, players_, environment_.now());
    hear_archive();
    const auto note_used = [&](PlayerId player) {
        admitted_ = std::max(admitted_, static_cast<std::uint64_t>(player));
    };
    note_used(legacy.ledger.last_player);
    for (auto& [notes, room] : legacy.worlds) {
        note_used(room->limits().creator);
        const Result<HostedWorld*> placed = place(notes.name, std::move(room));
        const Result<void> ruled = placed.and_then(std::bind_front(restore_rules, notes.rules));
        if (!ruled) return fail("cannot restore world " + quote(notes.name) + ": " + ruled.error().message);
        HostedWorld& world = **placed;
        world.lasting = notes.lasting;
        if (notes.paused) world.pause(0);
        for (const Regular& regular : notes.players) {
            note_used(regular.player);
            // One that was leaving may also have come back before the copy was made.
            if (regular.identity.empty()) {
                world.queue({.player = regular.player});
            } else {
                world.awaited.push_back(regular);
            }
        }
        keeper_->adopt(world, true, environment_.now());
    }
    keeper_->reserve_ids(admitted_);
    return {};
}

Result<void> Worlds::save() {
    if (!keeper_) return {};
    std::size_t saved = 0;
    for (auto idle = waiting_; !idle.empty(); idle.pop()) {
        HostedWorld& world = *idle.top().second;
        if (!world.evicted()) keeper_->save(world), ++saved;
    }
    if (saved == worlds_.size()) return {};
    return fail("a world's tick did not end, so it keeps its last checkpoint");
}

void Worlds::hear_archive() {
    if (keeper_) keeper_->hear_news(environment_, tally);
}

void Worlds::look_after_archive(Time now) {
    if (!keeper_ || now < next_news_) return;
    next_news_ = now + std::chrono::milliseconds(100);
    hear_archive();
    if (!keeper_->stop_waiting(now)) return;
    for (auto& [name, world] : worlds_) {
        for (const Regular& absent : std::exchange(world.awaited, {})) world.queue({.player = absent.player});
    }
}

PlayerId Worlds::id_for(const std::string& identity) {
    if (!keeper_) return PlayerId{++admitted_};
    if (const std::optional<PlayerId> known = keeper_->recognise(identity)) return *known;
    keeper_->reserve_ids(++admitted_);
    return PlayerId{admitted_};
}

void Worlds::put_back(HostedWorld& world) {
    std::shared_ptr<WorldCopy> copy;
    if (keeper_) {
        keeper_->take_record(world);
        copy = keeper_->begin_copy(world, environment_.now());
    }
    if (!copy) return void(waiting_.emplace(world.wake_time(), &world));

    const auto took = std::make_shared<Duration>();
    const auto work = [this, &world, copy, took](physics::Workers& /*workers*/) {
        const Time start = environment_.now();
        Keeper::fill_copy(world.simulation(), *copy);
        *took = environment_.now() - start;
    };
    const auto done = [this, &world, copy, took] {
        tally.stage_times.add("checkpoint", *took);
        if (!world.evicted()) keeper_->end_copy(copy);
        waiting_.emplace(world.wake_time(), &world);
    };
    environment_.start(work, done, false);
}

}  // namespace tumble::server
