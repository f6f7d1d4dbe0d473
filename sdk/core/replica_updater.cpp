#include "sdk/core/replica_updater.hpp"

#include <limits>

#include "protocol/session/codec.hpp"
#include "sdk/core/notify.hpp"

namespace tumble {
namespace {

/// `updates` are the part's states, in order.
Result<void> mark_teleports(const Snapshot& part, std::span<BodyUpdate> updates) {
    if (part.teleports.size() > updates.size()) return fail("snapshot.teleports: there are more than states");
    for (std::size_t i = 0; i < part.teleports.size(); ++i) {
        const Tick age = part.teleports[i];
        if (age > part.tick) return fail("snapshot.teleports: one is from before the world began");
        if (age > 0) updates[i].teleported = part.tick - age + 1;
    }
    return {};
}

}  // namespace

Result<void> ReplicaUpdater::enter(RequestId join, const JoinWorld& asked, const Joined& joined, std::uint32_t version,
                                   Time now) {
    const WorldInfo& world = joined.world;
    if (world.settings.tick_rate <= 0 || world.snapshot_rate <= 0)
        return fail("joined.world: its rates must be positive");
    auto unpacker = joined.packed ? Unpacker::make(joined, encoding_of(true, version)) : std::unique_ptr<Unpacker>();
    if (!unpacker) return fail("joined: " + unpacker.error().message);
    leave();
    current_.join = latest_join_ = join;
    current_.bodies_to_come = joined.in_view;
    current_.replica = LiveReplica(world, context_.options.history);
    for (const KeyValue& entry : joined.values) current_.replica.set_value(entry);
    current_.replica.set_water(joined.water);
    current_.clock = WorldClock(world, now);
    current_.prediction = {asked.predict, asked.events ? std::optional(asked.filter) : std::nullopt, joined.engine};
    current_.unpacker = std::move(*unpacker);
    draw(now);
    check_joined();
    return {};
}

void ReplicaUpdater::leave() {
    release_events(std::numeric_limits<double>::infinity());
    current_ = {};
}

void ReplicaUpdater::take(const WorldStatus& status, Time now) {
    if (status.deleted) return leave();
    current_.replica.set_status(status);
    current_.clock.set_status(status, now);
}

Result<void> ReplicaUpdater::take(Changes& changes) {
    for (const ShapePiece& piece : changes.shapes) {
        if (Result<void> taken = take_piece(piece); !taken) return taken;
    }
    if (Result<void> taken = take_spawns(changes); !taken) return taken;
    LiveReplica& replica = current_.replica;
    for (const JointInfo& joint : changes.joints_added) replica.edit_joints().add(joint);
    if (Result<void> taken = take_edits(changes); !taken) return taken;
    take_labels_and_values(changes);
    if (changes.water_changed) {
        replica.set_water(std::move(changes.water));
        notify(context_.on.water, replica.water());
    }
    take_events(changes);
    for (const BodyId body : changes.despawned) remove(body, changes.tick, true);
    for (const BodyId body : changes.left) remove(body, changes.tick, false);
    for (const BodyId body : changes.released) replica.release(body);
    replica.edit_joints().retire(changes.joints_removed, changes.released);
    replica.finish_changes(changes.tick, changes.alters_roster());
    check_joined();
    if (const std::optional<bool> equal = replica.verify()) count_checksum(*equal);
    return {};
}

Result<void> ReplicaUpdater::take_piece(const ShapePiece& piece) {
    KnownShape& known = current_.shapes[piece.id];
    if (piece.size > 0) known = {.size = piece.size};
    known.file.insert(known.file.end(), piece.bytes.begin(), piece.bytes.end());
    if (known.shape || known.file.size() > known.size) return fail("changes.shapes: a piece is past its shape's end");
    if (known.file.size() < known.size) return {};
    Result<Shape> shape = decode_shape(known.file);
    if (!shape) return fail("changes.shapes: " + shape.error().message);
    known = {std::move(*shape)};
    std::erase_if(current_.awaiting_shape, [&](const auto& waiting) {
        if (waiting.second != piece.id) return false;
        notify(context_.on.shaped, current_.replica.set_shape(waiting.first, *known.shape));
        return true;
    });
    return {};
}

Result<void> ReplicaUpdater::take_spawns(Changes& changes) {
    const std::size_t count = changes.spawned.size();
    const Unpacker* unpacker = current_.unpacker.get();
    if (changes.shape_ids.size() != count || (!unpacker && changes.states.size() != count)) {
        return fail("changes: each spawned body needs a state and a shape");
    }
    const auto details = read_details(changes.details, count);
    if (!details) return fail("changes.details: " + details.error().message);
    auto next_detail = details->begin();
    std::vector<BodyUpdate> unpacked;
    if (unpacker) {
        const Result<void> read = unpacker->read_spawned(changes.packed, changes.spawned, unpacked);
        if (!read) return fail("changes.packed: " + read.error().message);
    }
    auto exact = changes.states.begin();
    for (std::size_t i = 0; i < count; ++i) {
        BodyInfo& info = changes.spawned[i];
        BodyUpdate state = unpacker ? unpacked[i] : BodyUpdate::of(changes.states[i]);
        if (unpacker && exact != changes.states.end() && exact->id == info.id) {
            state.state = *exact++;
            current_.exact[info.id] = state;
        }
        const std::optional<Shape>& shape = current_.shapes[changes.shape_ids[i]].shape;
        if (!shape) current_.awaiting_shape[info.id] = changes.shape_ids[i];
        const packed::Detail* detail = nullptr;
        if (next_detail != details->end() && next_detail->state == i) detail = &next_detail++->detail;
        notify(context_.on.spawned, current_.replica.spawn(std::move(info), shape, state, changes.tick, detail));
    }
    current_.bodies_to_come -= std::min(count, current_.bodies_to_come);
    return {};
}

Result<void> ReplicaUpdater::take_edits(Changes& changes) {
    for (BodyEdit& edit : changes.edited) {
        const BodyId id = edit.info.id;
        if (current_.replica.find(id) == nullptr) return fail("changes.edited: a body is not in view");
        current_.exact.erase(id);
        if (current_.unpacker && !edit.states.empty() && edit.states.front().id == id) {
            const PlainState& state = edit.states.front();
            const BodyUpdate exact{state, current_.unpacker->packed_checksum(state)};
            current_.exact[id] = exact;
            current_.replica.refine(exact);
        }
        const std::optional<Shape>& shape = current_.shapes[edit.shape_id].shape;
        current_.awaiting_shape.erase(id);
        if (!shape) current_.awaiting_shape[id] = edit.shape_id;
        notify(context_.on.edited, current_.replica.edit(std::move(edit.info), shape));
    }
    return {};
}

Result<std::vector<packed::IndexedDetail>> ReplicaUpdater::read_details(Bytes bytes, std::size_t states) const {
    return packed::read_details(bytes, states, current_.replica.world().settings.position_precision);
}

void ReplicaUpdater::take_events(const Changes& changes) {
    context_.counters.events += changes.events.size();
    context_.counters.skipped_contacts += changes.skipped_contacts;
    current_.prediction.take(changes);
    std::deque<AnyEvent>& waiting = current_.events;
    const auto add = [&](AnyEvent event) {
        if (!context_.options.events_when_drawn) return report(event);
        const auto place = std::ranges::upper_bound(waiting, tick_of(event), {}, tick_of);
        waiting.insert(place, std::move(event));
    };
    std::ranges::for_each(changes.events, add);
    std::ranges::for_each(changes.control_events, add);
}

void ReplicaUpdater::report(const AnyEvent& event) const {
    if (const auto* plain = std::get_if<Event>(&event)) return notify(context_.on.event, *plain);
    notify(context_.on.control_event, std::get<ControlEvent>(event));
}

void ReplicaUpdater::take_labels_and_values(const Changes& changes) {
    for (const BodyLabel& label : changes.labels) {
        if (const ReplicaBody* body = current_.replica.label(label)) notify(context_.on.labelled, *body);
    }
    // A handler sees all of one tick's values together.
    for (const KeyValue& entry : changes.values) current_.replica.set_value(entry);
    for (const KeyValue& entry : changes.values) notify(context_.on.value, entry);
}

void ReplicaUpdater::remove(BodyId body, Tick tick, bool despawned) {
    const ReplicaBody* found = current_.replica.find(body);
    if (found == nullptr) return;
    notify(despawned ? context_.on.despawned : context_.on.left_view, *found);
    current_.awaiting_shape.erase(body);
    current_.exact.erase(body);
    current_.replica.remove(body, tick, !current_.events.empty());
}

Result<void> ReplicaUpdater::take(const Snapshot& part, Time now) {
    if (current_.join == 0 || part.join != current_.join) return {};
    LiveReplica& replica = current_.replica;
    const bool fresh = part.tick > replica.snapshot_tick();
    const bool awaited = fresh || !replica.snapshot_complete();
    if (fresh) {
        ++context_.counters.snapshots;
        current_.clock.observe(part.tick, now);
        current_.prediction.forget_old(part.tick, replica.world().settings.tick_rate);
    }
    updates_.clear();
    if (context_.options.decode_snapshots) {
        if (Result<void> unpacked = unpack(part); !unpacked) return unpacked;
        if (Result<void> marked = mark_teleports(part, updates_); !marked) return marked;
        const auto details = read_details(part.details, updates_.size());
        if (!details) return fail("snapshot.details: " + details.error().message);
        replica.apply(part, updates_, *details);
    } else {
        replica.apply({.tick = part.tick, .parts = part.parts}, {});
    }
    context_.counters.states += updates_.size();
    if (const std::optional<bool> equal = replica.verify()) count_checksum(*equal);
    if (current_.joined && awaited && replica.snapshot_complete()) notify(context_.on.snapshot, part.tick);
    return {};
}

Result<void> ReplicaUpdater::unpack(const Snapshot& part) {
    for (const PlainState& state : part.states) updates_.push_back(BodyUpdate::of(state));
    if (!current_.unpacker || part.packed.empty()) return {};
    const Result<void> read = current_.unpacker->read_chunks(part.packed, part.tick, updates_);
    if (!read) return fail("snapshot.packed: " + read.error().message);
    std::uint32_t sum = 0;
    for (BodyUpdate& update : std::span(updates_).subspan(part.states.size())) {
        sum += update.checksum;
        if (current_.exact.empty()) continue;
        const auto known = current_.exact.find(update.state.id);
        if (known != current_.exact.end() && known->second.checksum == update.checksum) update = known->second;
    }
    count_checksum(sum == part.packed_sum);
    return {};
}

void ReplicaUpdater::draw(Time now) {
    if (current_.join == 0) return;
    const double tick = current_.clock.arriving(now - delay());
    // A small correction of the clock holds the picture for a moment instead of running it backwards.
    const double small = 0.1 * current_.replica.world().settings.tick_rate;
    if (tick > current_.drawn || tick < current_.drawn - small) current_.drawn = tick;
    release_events(current_.drawn);
}

void ReplicaUpdater::release_events(double tick) {
    std::deque<AnyEvent>& events = current_.events;
    if (events.empty()) return;
    current_.replica.expose_removed(true);
    for (; !events.empty() && static_cast<double>(tick_of(events.front())) <= tick; events.pop_front()) {
        report(events.front());
    }
    current_.replica.expose_removed(false);
    current_.replica.forget_removed(events.empty() ? std::numeric_limits<Tick>::max() : tick_of(events.front()));
}

void ReplicaUpdater::check_joined() {
    if (current_.joined || current_.join == 0 || current_.bodies_to_come > 0 || !current_.awaiting_shape.empty())
        return;
    current_.joined = true;
    notify(context_.on.joined, current_.replica.world());
}

void ReplicaUpdater::count_checksum(bool equal) {
    ++context_.counters.checksums;
    if (!equal) ++context_.counters.mismatches;
}

}  // namespace tumble
