#include "server/replication/client_replicator.hpp"

#include <algorithm>
#include <limits>

#include "protocol/message/text.hpp"
#include "protocol/session/codec.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t bodies_per_message = 256;

/// About what it takes to introduce a body.
constexpr double introduction_bytes = 100;

/// A shape up to this size goes with its first body.
constexpr std::size_t small_shape_bytes = 1024;
constexpr double max_piece_bytes = 64 << 10;

constexpr double events_share = 0.25;

/// Just under a sixth of a second, so that it falls on every fifth snapshot of 30.
constexpr Duration look_interval = std::chrono::milliseconds(150);
constexpr Duration skip_report_interval = std::chrono::milliseconds(250);

// These two are shared by all feeds, and are empty between calls. They keep their memory.

Message& outgoing() {
    thread_local Message message{.payload = Changes{}};
    return message;
}

Changes& outgoing_changes() { return std::get<Changes>(outgoing().payload); }

InterestChanges& fresh_interest_changes() {
    thread_local InterestChanges sightings;
    sightings.clear();
    return sightings;
}

}  // namespace

Check check_view(const View& view, const Frame& frame) {
    if (view.radius < 0) return Fault{"must not be negative", "radius"};
    if (view.body != BodyId::None && !frame.contains(view.body)) {
        return Fault{"no body with id " + id_text(view.body), "body"};
    }
    return {};
}

ClientReplicator::ClientReplicator(const Frame& frame, ChunkStore& chunks, const Client& client, RequestId request,
                                   const JoinWorld& join, WorldInfo world)
    : frame_(frame),
      client_(client),
      packed_(join.packed),
      predicts_(join.predict),
      format_(frame.quantiser().format(join.velocities)),
      turn_seconds_(1 / world.snapshot_rate),
      interest_(frame, client.player, join.view),
      snapshots_(frame, chunks, interest_, client.connection, {request, join.packed, join.velocities}) {
    if (join.events) {
        EventFilter filter = join.filter;
        filter.everywhere = filter.everywhere && frame.settings().max_view_radius == 0;
        events_.emplace(filter, client.player, frame.tick());
    }
    InterestChanges& news = fresh_interest_changes();
    interest_.look(news, std::numeric_limits<std::size_t>::max());
    snapshots_.follow(news);
    std::ranges::sort(news.entered, {}, [&](std::uint32_t slot) { return frame.description(slot).order; });

    Joined joined{std::move(world), static_cast<std::uint32_t>(news.entered.size()), packed_, format_.velocities};
    if (packed_) joined.fall.assign(format_.fall.begin(), format_.fall.end());
    for (const auto& [key, value] : frame.values()) joined.values.push_back({key, value});
    client_.connection.send(encode({request, std::move(joined)}));

    Changes& changes = outgoing_changes();
    announce(news.entered, changes);
    for (const auto& [id, joint] : frame.joints().all()) changes.joints_added.push_back(joint);
    if (!changes.empty()) send(changes);
    joined_mark_ = client_.connection.queued();
}

void ClientReplicator::follow(const Changes& step, Time now) {
    InterestChanges& news = fresh_interest_changes();
    interest_.follow(news);
    snapshots_.follow(news);
    if (!step.released.empty()) interest_.unsettle();

    Changes& changes = outgoing_changes();
    announce(news.entered, changes);
    changes.despawned = news.despawned;
    for (const Frame::Description& body : frame_.fleeting()) {
        // It was never anywhere that a view could hold.
        if (!interest_.sees_everywhere() && body.info.owner != client_.player && !body.info.global) continue;
        introduce(body, changes);
        changes.despawned.push_back(body.info.id);
    }
    for (const ShapeId shape : frame_.shapes().retired()) {
        if (shapes_.erase(shape)) std::erase_if(parcels_, [&](const Parcel& parcel) { return parcel.shape == shape; });
    }
    for (const BodyLabel& label : step.labels) {
        if (interest_.sees(slot_of(label.id))) changes.labels.push_back(label);
    }
    changes.values = step.values;
    changes.released = step.released;
    changes.joints_added = step.joints_added;
    changes.joints_removed = step.joints_removed;
    if (events_) events_->follow(frame_.events(), interest_, events_share * client_.connection.rate(), now);
    if (!changes.empty()) send(changes);
}

void ClientReplicator::send_events() {
    if (events_ && (events_->has_events() || events_->has_skipped())) send(outgoing_changes());
}

void ClientReplicator::take_turn(const InputReport* input, Time now) {
    channel::Connection& connection = client_.connection;
    Changes& changes = outgoing_changes();
    if (now >= next_look_) {
        next_look_ = now + look_interval;
        // No more than the stream can carry before the next look, so that results do not queue behind a wide view.
        const double room = connection.rate() * std::max(turn_seconds_, to_seconds(look_interval)) / 2 -
                            static_cast<double>(connection.unsent());
        InterestChanges& news = fresh_interest_changes();
        interest_.look(news, static_cast<std::size_t>(std::ceil(std::max(room, 0.0) / introduction_bytes)));
        snapshots_.follow(news);
        announce(news.entered, changes);
        changes.left = news.left;
    }
    if (!parcels_.empty()) add_parcels(changes);
    const bool events_due = events_ && (events_->has_events() || (events_->has_skipped() && now >= next_skip_report_));
    if (events_due || !changes.empty()) {
        send(changes);
        next_skip_report_ = now + skip_report_interval;
    }
    // A snapshot that overtook Joined would be acknowledged and yet thrown away, and the first bodies are worth more.
    if (connection.delivered() >= joined_mark_) snapshots_.send_snapshot(roster_, input, now);
}

/// Leaves the last of them in `changes`, for the caller to send.
void ClientReplicator::announce(std::span<const std::uint32_t> slots, Changes& changes) {
    for (const std::uint32_t slot : slots) {
        if (changes.spawned.size() == bodies_per_message) send_without_events(changes);
        introduce(frame_.description(slot), changes);
    }
}

void ClientReplicator::introduce(const Frame::Description& body, Changes& changes) {
    changes.spawned.push_back(body.info);
    if (!predicts_) changes.spawned.back().traits.reset();
    changes.shape_ids.push_back(body.shape);
    if (!shapes_.insert(body.shape)) return;
    const std::vector<std::uint8_t>& bytes = frame_.shapes()[body.shape].bytes;
    ShapePiece& piece = changes.shapes.emplace_back(ShapePiece{body.shape, static_cast<std::uint32_t>(bytes.size())});
    if (bytes.size() <= small_shape_bytes) {
        piece.bytes = bytes;
    } else {
        parcels_.push_back({body.shape});
    }
}

void ClientReplicator::add_states(Changes& changes) const {
    packed::BitWriter writer(changes.packed);
    for (const BodyInfo& body : changes.spawned) {
        const Frame::Entry fleeting{.plain = {.id = body.id}};
        const Frame::Entry& entry = frame_.contains(body.id) ? frame_.entry(slot_of(body.id)) : fleeting;
        if (packed_) packed::write_alone(writer, entry.packed, format_);
        // The least error in a wide floor's rotation is centimetres at its edge.
        if (!packed_ || (predicts_ && body.motion == Motion::Static)) changes.states.push_back(entry.plain);
    }
    writer.finish();
}

/// Large shapes go a turn's worth at a time, so that nothing else waits long behind them.
void ClientReplicator::add_parcels(Changes& changes) {
    const double share = snapshots_.idle() ? 0.9 : 0.5;
    const double worth = std::min(share * client_.connection.rate() * turn_seconds_, max_piece_bytes);
    auto room = static_cast<std::size_t>(std::max(worth - static_cast<double>(client_.connection.unsent()), 0.0));
    while (room > 0 && !parcels_.empty()) {
        Parcel& parcel = parcels_.front();
        const Bytes rest = Bytes(frame_.shapes()[parcel.shape].bytes).subspan(parcel.sent);
        const Bytes piece = rest.first(std::min(room, rest.size()));
        changes.shapes.push_back({.id = parcel.shape, .bytes = {piece.begin(), piece.end()}});
        room -= piece.size();
        parcel.sent += piece.size();
        if (piece.size() == rest.size()) parcels_.erase(parcels_.begin());
    }
}

void ClientReplicator::send(Changes& changes) {
    if (events_) events_->drain(changes);
    send_without_events(changes);
}

/// Leaves `changes` empty.
void ClientReplicator::send_without_events(Changes& changes) {
    changes.tick = frame_.tick();
    if (!changes.spawned.empty()) add_states(changes);
    if (changes.alters_roster()) ++roster_;
    client_.connection.send(encode(outgoing()));
    client_.events_sent += changes.events.size();
    changes.clear();
}

}  // namespace tumble::server
