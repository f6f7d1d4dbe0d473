#include "server/session/checkpointer.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

double period_of(const StorageSettings& settings) {
    return settings.record ? std::min(settings.checkpoint_seconds, settings.keyframe_seconds)
                           : settings.checkpoint_seconds;
}

std::uint64_t periods_in(double seconds, const StorageSettings& settings) {
    return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(seconds / period_of(settings) + 1e-9));
}

}  // namespace

Checkpointer::Checkpointer(const StorageSettings& settings, PlayerRegistry& players)
    : players_(players),
      record_(settings.record),
      period_(from_seconds(period_of(settings))),
      periods_per_checkpoint_(periods_in(settings.checkpoint_seconds, settings)),
      periods_per_keyframe_(periods_in(settings.keyframe_seconds, settings)) {}

std::shared_ptr<WorldCopy> Checkpointer::first_copy(World& world, bool restored) const {
    if (archive_ == nullptr) return nullptr;
    if (record_) world.tick_log.emplace(world.simulation());
    auto copy = std::make_shared<WorldCopy>();
    copy->checkpoint = !restored;
    copy->keyframe = record_ && world.tick_log->take_changed();
    fill_copy(world, *copy);
    return copy;
}

void Checkpointer::add(World& world, const std::shared_ptr<WorldCopy>& first, Time now) {
    if (!first) return;
    entries_[&world] = {first, now + period_};
    describe(world, *first);
    end_copy(first);
}

void Checkpointer::erase(const World& world) {
    if (entries_.erase(&world) > 0) archive_->erase(world.name());
}

void Checkpointer::take_record(World& world) {
    if (!record_ || !stores(world)) return;
    if (auto record = world.tick_log->take()) archive_->record(world.name(), std::move(*record));
}

std::shared_ptr<WorldCopy> Checkpointer::next_copy(const World& world) const {
    const auto found = entries_.find(&world);
    return found == entries_.end() || found->second.copy->lent ? nullptr : found->second.copy;
}

std::shared_ptr<WorldCopy> Checkpointer::begin_copy(World& world, Time now) {
    const auto found = entries_.find(&world);
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    // The copy is made now if the next chance would be too late.
    if (entry.copy->lent || std::max(now, world.wake_time()) < entry.due) return nullptr;
    entry.due = now + period_;
    ++entry.periods;
    WorldCopy& copy = *entry.copy;
    copy.checkpoint = entry.periods % periods_per_checkpoint_ == 0;
    copy.keyframe = record_ && entry.periods % periods_per_keyframe_ == 0 && world.tick_log->take_changed();
    if (!copy.checkpoint && !copy.keyframe) return nullptr;
    describe(world, copy);
    return entry.copy;
}

void Checkpointer::describe(const World& world, WorldCopy& copy) const {
    copy.lent = true;
    copy.notes.name = world.name();
    copy.notes.lasting = world.lasting;
    copy.notes.creator = world.creator;
    copy.notes.paused = world.clock().paused();
    std::vector<ReturningPlayer>& returning = copy.notes.players = world.awaited;
    for (const Request& request : world.waiting_requests()) {
        if (std::holds_alternative<Request::Leave>(request.action)) returning.push_back({request.player});
    }
    for (const PlayerId id : world.players()) returning.push_back(players_.find(id)->record);
    const Player* creator = players_.find(world.limits().creator);
    if (creator != nullptr && std::ranges::count(returning, creator->id, &ReturningPlayer::player) == 0) {
        returning.push_back(creator->record);
    }
}

void Checkpointer::fill_copy(World& world, WorldCopy& copy) {
    world.simulation().copy_to(copy.sim);
    Result<std::string> rules = copy.checkpoint && world.rules() != nullptr ? world.rules()->save() : std::string();
    copy.rules_saved = rules.map([](const std::string& /*saved*/) {});
    copy.notes.rules = std::move(rules).value_or("");
}

void Checkpointer::save(World& world) {
    if (record_) world.tick_log->finish(world.simulation());
    take_record(world);

    std::shared_ptr<WorldCopy>& copy = entries_.at(&world).copy;
    if (copy->lent) copy = std::make_shared<WorldCopy>();
    copy->checkpoint = true;
    copy->keyframe = false;
    describe(world, *copy);
    fill_copy(world, *copy);
    end_copy(copy);
}

void Checkpointer::poll(Environment& environment, Counters& counters) {
    if (archive_ == nullptr) return;
    const Archive::News news = archive_->take_news();
    for (const auto& [level, line] : news.lines) environment.log(level, line);
    counters.checkpoints += news.checkpoints;
    counters.checkpoint_failures += news.checkpoint_failures;
}

}  // namespace tumble::server
