// The part of Worlds that deals with an archive.

#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/session/worlds.hpp"

namespace tumble::server {
namespace {

Result<void> restore_rules(const std::string& saved, HostedWorld* world) {
    if (saved.empty()) return {};
    if (RulesRunner* rules_runner = world->simulation().rules_runner.get()) return rules_runner->restore(saved);
    // Its next checkpoint would lose their state.
    return fail("it had rules in C++, which this program lacks");
}

}  // namespace

Result<void> Worlds::restore(Archive& archive, RestoredState restored) {
    checkpointer_.emplace(settings_.storage, archive, players_, environment_.now());
    hear_archive();
    const auto note_used = [&](PlayerId player) {
        admitted_ = std::max(admitted_, static_cast<std::uint64_t>(player));
    };
    note_used(restored.ledger.last_player);
    for (auto& [notes, sim] : restored.worlds) {
        note_used(sim->limits().creator);
        const Result<HostedWorld*> placed = place(notes.name, std::move(sim));
        const Result<void> ruled = placed.and_then(std::bind_front(restore_rules, notes.rules));
        if (!ruled) return fail("cannot restore world " + quote(notes.name) + ": " + ruled.error().message);
        HostedWorld& world = **placed;
        world.lasting = notes.lasting;
        if (notes.paused) world.pause(0);
        for (const ReturningPlayer& returning : notes.players) {
            note_used(returning.player);
            // One that was leaving may also have come back before the copy was made.
            if (returning.identity.empty()) {
                world.queue({.player = returning.player});
            } else {
                world.awaited.push_back(returning);
            }
        }
        checkpointer_->adopt(world, true, environment_.now());
    }
    checkpointer_->reserve_ids(admitted_);
    return {};
}

Result<void> Worlds::save() {
    if (!checkpointer_) return {};
    std::size_t saved = 0;
    for (auto idle = waiting_; !idle.empty(); idle.pop()) {
        HostedWorld& world = *idle.top().second;
        if (!world.evicted()) checkpointer_->save(world), ++saved;
    }
    if (saved == worlds_.size()) return {};
    return fail("a world's tick did not end, so it keeps its last checkpoint");
}

void Worlds::hear_archive() {
    if (checkpointer_) checkpointer_->hear_news(environment_, counters);
}

void Worlds::look_after_archive(Time now) {
    if (!checkpointer_ || now < next_news_) return;
    next_news_ = now + std::chrono::milliseconds(100);
    hear_archive();
    if (!checkpointer_->stop_waiting(now)) return;
    for (auto& [name, world] : worlds_) {
        for (const ReturningPlayer& absent : std::exchange(world.awaited, {})) world.queue({.player = absent.player});
    }
}

PlayerId Worlds::id_for(const std::string& identity) {
    if (!checkpointer_) return PlayerId{++admitted_};
    if (const std::optional<PlayerId> known = checkpointer_->recognise(identity)) return *known;
    checkpointer_->reserve_ids(++admitted_);
    return PlayerId{admitted_};
}

void Worlds::put_back(HostedWorld& world) {
    std::shared_ptr<WorldCopy> copy;
    if (checkpointer_) {
        checkpointer_->take_record(world);
        copy = checkpointer_->begin_copy(world, environment_.now());
    }
    if (!copy) return void(waiting_.emplace(world.wake_time(), &world));

    const auto took = std::make_shared<Duration>();
    const auto work = [this, &world, copy, took](physics::Workers& /*workers*/) {
        const Time start = environment_.now();
        Checkpointer::fill_copy(world.simulation(), *copy);
        *took = environment_.now() - start;
    };
    const auto done = [this, &world, copy, took] {
        counters.stage_times.add("checkpoint", *took);
        if (!world.evicted()) checkpointer_->end_copy(copy);
        waiting_.emplace(world.wake_time(), &world);
    };
    environment_.start(work, done, false);
}

}  // namespace tumble::server
