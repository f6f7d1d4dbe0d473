#include "tumble/host/keeper.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

/// Ids are reserved this many at a time, well before they are needed, so no player waits for the disk.
constexpr std::uint64_t id_block = 100'000;

double period_of(const StorageSettings& settings) {
    return settings.record ? std::min(settings.checkpoint_seconds, settings.keyframe_seconds)
                           : settings.checkpoint_seconds;
}

std::uint64_t periods_in(double seconds, const StorageSettings& settings) {
    return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(seconds / period_of(settings) + 1e-9));
}

}  // namespace

Keeper::Keeper(const StorageSettings& settings, Archive& archive, const Players& players, Time now)
    : archive_(archive),
      players_(players),
      record_(settings.record),
      period_(from_seconds(period_of(settings))),
      periods_per_checkpoint_(periods_in(settings.checkpoint_seconds, settings)),
      periods_per_keyframe_(periods_in(settings.keyframe_seconds, settings)),
      returns_end_(now + from_seconds(settings.return_seconds)) {}

void Keeper::adopt(HostedWorld& world, bool restored, Time now) {
    // Worlds are stored at different times, so one client may be there under two ids. The later one counts.
    for (const auto& [player, identity] : world.awaited) {
        if (!identity.empty()) returning_[identity] = std::max(returning_[identity], player);
    }
    Simulation& simulation = world.simulation();
    if (record_) simulation.log.emplace(*simulation.room);

    Entry& entry = entries_[&world] = {.due = now + period_};
    entry.copy->checkpoint = !restored;
    entry.copy->keyframe = record_ && simulation.log->take_stirred();
    describe(world, *entry.copy);
    fill_copy(simulation, *entry.copy);
    end_copy(entry.copy);
}

void Keeper::forget(const HostedWorld& world) {
    if (entries_.erase(&world) > 0) archive_.erase(world.name());
}

void Keeper::take_record(HostedWorld& world) {
    if (!record_ || !entries_.contains(&world)) return;
    if (auto record = world.simulation().log->take()) archive_.record(world.name(), std::move(*record));
}

std::shared_ptr<WorldCopy> Keeper::begin_copy(HostedWorld& world, Time now) {
    const auto found = entries_.find(&world);
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (entry.copy->lent) return nullptr;
    // It is made now if the next chance would be too late.
    if (std::max(now, world.wake_time()) < entry.due) {
        world.simulation().room->prepare(entry.copy->room);
        return nullptr;
    }
    entry.due = now + period_;
    ++entry.copies;
    WorldCopy& copy = *entry.copy;
    copy.checkpoint = entry.copies % periods_per_checkpoint_ == 0;
    copy.keyframe = record_ && entry.copies % periods_per_keyframe_ == 0 && world.simulation().log->take_stirred();
    if (!copy.checkpoint && !copy.keyframe) return nullptr;
    describe(world, copy);
    return entry.copy;
}

void Keeper::describe(const HostedWorld& world, WorldCopy& copy) const {
    copy.lent = true;
    copy.notes = {world.name(), world.lasting, world.paused(), world.awaited};
    std::vector<Regular>& roll = copy.notes.players;
    for (const Order& order : world.orders()) {
        if (std::holds_alternative<Order::Leave>(order.deed)) roll.push_back({order.player});
    }
    for (const Player* player : world.players()) roll.push_back({player->id, player->identity});
    const auto creator = players_.find(world.limits().creator);
    if (creator != players_.end() && std::ranges::count(roll, creator->first, &Regular::player) == 0) {
        roll.push_back({creator->first, creator->second.identity});
    }
}

void Keeper::fill_copy(Simulation& simulation, WorldCopy& copy) {
    simulation.room->copy_to(copy.room);
    if (simulation.umpire) copy.notes.rules = simulation.umpire->save();
}

void Keeper::save(HostedWorld& world) {
    const auto found = entries_.find(&world);
    if (found == entries_.end()) return;
    Simulation& simulation = world.simulation();
    if (record_) simulation.log->finish(*simulation.room);
    take_record(world);

    std::shared_ptr<WorldCopy>& copy = found->second.copy;
    if (copy->lent) copy = std::make_shared<WorldCopy>();
    copy->checkpoint = true;
    copy->keyframe = false;
    describe(world, *copy);
    fill_copy(simulation, *copy);
    end_copy(copy);
}

void Keeper::hear_news(Environment& environment, Tally& tally) {
    const Archive::News news = archive_.take_news();
    for (const auto& [level, line] : news.lines) environment.log(level, line);
    tally.checkpoints += news.checkpoints;
    tally.checkpoint_failures += news.checkpoint_failures;
}

std::optional<PlayerId> Keeper::recognise(const std::string& identity) const {
    const auto found = returning_.find(identity);
    if (found == returning_.end() || players_.contains(found->second)) return {};
    return found->second;
}

bool Keeper::stop_waiting(Time now) {
    if (now < returns_end_) return false;
    returns_end_ = Time::max();
    returning_.clear();
    return true;
}

void Keeper::reserve_ids(std::uint64_t last_used) {
    if (last_used + id_block / 2 < reserved_) return;
    reserved_ = std::max(reserved_, last_used) + id_block;
    archive_.note({PlayerId{reserved_}});
}

}  // namespace tumble::server
