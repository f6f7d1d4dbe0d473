#include "server/session/world_scheduler.hpp"

namespace tumble::server {

World& WorldScheduler::add(std::unique_ptr<World> world) {
    Entry& entry = entries_[world.get()];
    entry.world = std::move(world);
    entry.world->start_clock(environment_.now());
    entry.deadline.second = added_++;
    start_next(entry);
    return *entry.world;
}

Time WorldScheduler::next_deadline() const {
    return halted_ || waiting_.empty() ? Time::max() : waiting_.begin()->first.first;
}

void WorldScheduler::update(Time now) {
    while (next_deadline() <= now) wake(*waiting_.extract(waiting_.begin()).mapped(), now);
}

void WorldScheduler::wake(Entry& entry, Time now) {
    if (!entry.world->evicted()) before_tick(*entry.world, now);
    if (entry.busy) return;
    entry.world->evicted() ? destroy(entry) : start_tick(entry, now);
}

void WorldScheduler::serve_joins(World& world) {
    Entry& entry = entries_.at(&world);
    if (waiting_.erase(entry.deadline) > 0) start_next(entry);
}

void WorldScheduler::run(Work work, Callback done) {
    ++jobs_;
    environment_.start(std::move(work), [this, done = std::move(done)] {
        --jobs_;
        done();
    });
}

void WorldScheduler::run(World& world, Work work, Callback done) {
    Entry& entry = entries_.at(&world);
    entry.busy = true;
    run(std::move(work), [this, &entry, done = std::move(done)] {
        entry.busy = false;
        done();
        for (const Callback& waiter : std::exchange(entry.waiters, {})) waiter();
        start_next(entry);
    });
}

/// Starts a copy or a join job if one is called for, and otherwise has the world wait for its next tick.
void WorldScheduler::start_next(Entry& entry) {
    World& world = *entry.world;
    if (!std::exchange(entry.copy_checked, true) && start_copy(world)) return;
    // Ticks that are overdue go first, but a world that never catches up must still let players in.
    const bool ticks_first =
        world.wake_time() <= environment_.now() && entry.ticks_since_joins < TickSchedule::max_catch_up;
    if (world.has_joins() && !ticks_first && !halted_ && !world.evicted()) return start_joins(entry);
    entry.deadline.first = world.wake_time();
    waiting_.emplace(entry.deadline, &entry);
}

void WorldScheduler::start_tick(Entry& entry, Time now) {
    World& world = *entry.world;
    ++entry.ticks_since_joins;
    entry.copy_checked = false;
    world.begin_tick(counters_, now);
    const auto work = [&world, copy = checkpointer_.next_copy(world)](physics::Workers& workers) {
        world.run_tick(workers);
        if (copy) world.simulation().prepare(copy->sim);
    };
    run(world, work, [this, &world] {
        world.end_tick(counters_, [this](Outcome& outcome) { players_.answer(outcome); });
        checkpointer_.take_record(world);
        after_tick(world);
    });
}

void WorldScheduler::start_joins(Entry& entry) {
    World& world = *entry.world;
    entry.ticks_since_joins = 0;
    world.begin_joins(environment_.now());
    run(world, [&world](physics::Workers& /*workers*/) { world.run_joins(); }, [&world] { world.end_joins(); });
}

/// Returns whether a copy was due.
bool WorldScheduler::start_copy(World& world) {
    const std::shared_ptr<WorldCopy> copy = checkpointer_.begin_copy(world, environment_.now());
    if (!copy) return false;
    const auto took = std::make_shared<Duration>();
    const auto work = [this, &world, copy, took](physics::Workers& /*workers*/) {
        const Time start = environment_.now();
        Checkpointer::fill_copy(world, *copy);
        *took = environment_.now() - start;
    };
    run(world, work, [this, &world, copy, took] {
        counters_.stage_times.add("checkpoint", *took);
        if (!world.evicted()) checkpointer_.end_copy(copy);
    });
    return true;
}

void WorldScheduler::destroy(Entry& entry) {
    auto node = entries_.extract(entry.world.get());
    for (Outcome& refusal : entry.world->refuse_requests()) players_.answer(refusal);
    for (const Callback& waiter : entry.waiters) waiter();
    // Freeing a large world takes long enough to delay other worlds' snapshots.
    const auto freed = [this, bodies = entry.world->summary().bodies] { environment_.world_freed(bodies); };
    const auto owner = std::make_shared<std::unique_ptr<World>>(std::move(entry.world));
    run([owner](physics::Workers& /*workers*/) { owner->reset(); }, freed);
}

}  // namespace tumble::server
