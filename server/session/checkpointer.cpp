#include "server/session/checkpointer.hpp"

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

Checkpointer::Checkpointer(const StorageSettings& settings, Archive& archive, const Players& players, Time now)
    : archive_(archive),
      players_(players),
      record_(settings.record),
      period_(from_seconds(period_of(settings))),
      periods_per_checkpoint_(periods_in(settings.checkpoint_seconds, settings)),
      periods_per_keyframe_(periods_in(settings.keyframe_seconds, settings)),
      returns_end_(now + from_seconds(settings.return_seconds)) {}

void Checkpointer::adopt(HostedWorld& world, bool restored, Time now) {
    // Worlds are stored at different times, so one client may be there under two ids. The later one counts.
    for (const auto& [player, identity] : world.awaited) {
        if (!identity.empty()) returning_[identity] = std::max(returning_[identity], player);
    }
    TickState& simulation = world.simulation();
    if (record_) simulation.log.emplace(*simulation.sim);

    Entry& entry = entries_[&world] = {.due = now + period_};
    entry.copy->checkpoint = !restored;
    entry.copy->keyframe = record_ && simulation.log->take_stirred();
    describe(world, *entry.copy);
    fill_copy(simulation, *entry.copy);
    end_copy(entry.copy);
}

void Checkpointer::forget(const HostedWorld& world) {
    if (entries_.erase(&world) > 0) archive_.erase(world.name());
}

void Checkpointer::take_record(HostedWorld& world) {
    if (!record_ || !entries_.contains(&world)) return;
    if (auto record = world.simulation().log->take()) archive_.record(world.name(), std::move(*record));
}

std::shared_ptr<WorldCopy> Checkpointer::begin_copy(HostedWorld& world, Time now) {
    const auto found = entries_.find(&world);
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (entry.copy->lent) return nullptr;
    // It is made now if the next chance would be too late.
    if (std::max(now, world.wake_time()) < entry.due) {
        world.simulation().sim->prepare(entry.copy->sim);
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

void Checkpointer::describe(const HostedWorld& world, WorldCopy& copy) const {
    copy.lent = true;
    copy.notes = {world.name(), world.lasting, world.paused(), world.awaited};
    std::vector<ReturningPlayer>& roll = copy.notes.players;
    for (const Request& order : world.orders()) {
        if (std::holds_alternative<Request::Leave>(order.action)) roll.push_back({order.player});
    }
    for (const Player* player : world.players()) roll.push_back({player->id, player->identity});
    const auto creator = players_.find(world.limits().creator);
    if (creator != players_.end() && std::ranges::count(roll, creator->first, &ReturningPlayer::player) == 0) {
        roll.push_back({creator->first, creator->second.identity});
    }
}

void Checkpointer::fill_copy(TickState& simulation, WorldCopy& copy) {
    simulation.sim->copy_to(copy.sim);
    if (simulation.rules_runner) copy.notes.rules = simulation.rules_runner->save();
}

void Checkpointer::save(HostedWorld& world) {
    const auto found = entries_.find(&world);
    if (found == entries_.end()) return;
    TickState& simulation = world.simulation();
    if (record_) simulation.log->finish(*simulation.sim);
    take_record(world);

    std::shared_ptr<WorldCopy>& copy = found->second.copy;
    if (copy->lent) copy = std::make_shared<WorldCopy>();
    copy->checkpoint = true;
    copy->keyframe = false;
    describe(world, *copy);
    fill_copy(simulation, *copy);
    end_copy(copy);
}

void Checkpointer::hear_news(Environment& environment, Counters& counters) {
    const Archive::News news = archive_.take_news();
    for (const auto& [level, line] : news.lines) environment.log(level, line);
    counters.checkpoints += news.checkpoints;
    counters.checkpoint_failures += news.checkpoint_failures;
}

std::optional<PlayerId> Checkpointer::recognise(const std::string& identity) const {
    const auto found = returning_.find(identity);
    if (found == returning_.end() || players_.contains(found->second)) return {};
    return found->second;
}

bool Checkpointer::stop_waiting(Time now) {
    if (now < returns_end_) return false;
    returns_end_ = Time::max();
    returning_.clear();
    return true;
}

void Checkpointer::reserve_ids(std::uint64_t last_used) {
    if (last_used + id_block / 2 < reserved_) return;
    reserved_ = std::max(reserved_, last_used) + id_block;
    archive_.note({PlayerId{reserved_}});
}

}  // namespace tumble::server
