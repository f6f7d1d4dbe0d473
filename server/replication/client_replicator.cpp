#include "server/replication/client_replicator.hpp"

#include <algorithm>
#include <limits>

#include "protocol/message/text.hpp"
#include "protocol/session/codec.hpp"
#include "protocol/session/driver_report.hpp"
#include "server/physics/saved_world.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t bodies_per_message = 256;

/// Roughly the size of a new body in a Changes.
constexpr double introduction_bytes = 100;

/// A shape up to this size goes with its first body.
constexpr std::size_t small_shape_bytes = 1024;
constexpr double max_piece_bytes = 64 << 10;

/// The share of a client's byte rate that contact events may take.
constexpr double events_share = 0.25;

/// The share of a client's byte rate that the exact states of bodies other than its own may take.
constexpr double prediction_share = 0.5;
constexpr double max_driver_report_bytes = 900;

/// The time between updates of the interest set. It is just under 1/6 s, so as to fall on every fifth snapshot of 30.
constexpr Duration interest_interval = std::chrono::milliseconds(150);
constexpr Duration skip_report_interval = std::chrono::milliseconds(250);

// These buffers are shared by all replicators on a thread. They are empty between calls, and keep their memory.

Message& outgoing() {
    thread_local Message message{.payload = Changes{}};
    return message;
}

Changes& outgoing_changes() { return std::get<Changes>(outgoing().payload); }

InterestChanges& fresh_interest_changes() {
    thread_local InterestChanges changes;
    changes.clear();
    return changes;
}

}  // namespace

Check check_view(const View& view, const Frame& frame, const Viewer& viewer) {
    if (view.radius < 0) return Fault{"must not be negative", "radius"};
    if (view.body != BodyId::None && (!frame.contains(view.body) || frame.restrictions().hides(view.body, viewer))) {
        return Fault{"no body with id " + id_text(view.body), "body"};
    }
    return {};
}

ClientReplicator::ClientReplicator(const Frame& frame, ChunkStore& chunks, SendQueue& out, const Viewer& viewer,
                                   std::uint32_t version, RequestId request, const JoinWorld& join, WorldInfo world)
    : frame_(frame),
      out_(out),
      player_(viewer.player),
      packed_(join.packed),
      audience_{version, join.predict},
      format_(frame.packed().format(join.velocities)),
      snapshot_seconds_(1 / world.snapshot_rate),
      interest_(frame, viewer, join.view),
      snapshots_(frame, chunks, interest_, out,
                 {request, encoding_of(join.packed, version), join.velocities, audience_.speaks_v2(), join.wheels}) {
    if (join.events) {
        EventFilter filter = join.filter;
        const bool fixed_view = frame.settings().fixed_views && !viewer.sees_all;
        filter.everywhere = filter.everywhere && frame.settings().max_view_radius == 0 && !fixed_view;
        events_.emplace(filter, player_, frame.tick());
    }
    InterestChanges& interest_changes = fresh_interest_changes();
    interest_.update(interest_changes, std::numeric_limits<std::size_t>::max());
    snapshots_.follow(interest_changes);
    std::ranges::sort(interest_changes.entered, {}, [&](std::uint32_t slot) { return frame.description(slot).order; });

    frame.restrictions().for_each([&](BodyId body) { world.bodies -= interest_.hides(body) ? 1 : 0; });
    if (!audience_.speaks_v2()) world.files.clear();
    Joined joined{std::move(world), static_cast<std::uint32_t>(interest_changes.entered.size()), packed_,
                  format_.velocities};
    if (packed_) joined.fall.assign(format_.fall.begin(), format_.fall.end());
    for (const auto& [key, value] : frame.values()) joined.values.push_back({key, value});
    if (audience_.speaks_v2()) {
        joined.water = frame.water();
        joined.engine = physics::engine_version;
        if (join.predict) prediction_ = std::make_unique<PredictionSender>(frame, interest_, out);
    }
    out_.send(encode({request, std::move(joined)}));

    Changes& changes = outgoing_changes();
    announce(interest_changes.entered, changes);
    joints_.add_all(changes);
    if (!changes.empty()) send(changes);
}

void ClientReplicator::follow(Time now) {
    const StepReport& step = frame_.step();
    thread_local std::vector<std::uint32_t> edited;
    list_edits(edited);
    InterestChanges& interest_changes = fresh_interest_changes();
    const bool new_viewer = has_new_viewer();
    interest_.follow(interest_changes);
    std::erase_if(edited, [&](std::uint32_t slot) { return !interest_.sees(slot); });
    snapshots_.follow(interest_changes);
    if (!step.released.empty()) interest_.invalidate();

    Changes& changes = outgoing_changes();
    if (!audience_.speaks_v2() && !edited.empty()) {
        // Version 1 has no edits, so the body leaves the view and comes back with its new description.
        for (const std::uint32_t slot : edited) changes.left.push_back(frame_.entry(slot).plain.id);
        send_without_events(changes);
        announce(edited, changes);
        edited.clear();
    }
    announce(interest_changes.entered, changes);
    for (const std::uint32_t slot : edited) {
        if (changes.edited.size() == bodies_per_message) send_without_events(changes);
        add_edit(slot, changes);
    }
    changes.despawned = interest_changes.despawned;
    changes.left = interest_changes.left;
    for (const Frame::Description& body : frame_.transient()) {
        if (interest_.hides(body.info.id)) continue;
        // A body that lived for less than a tick has no position to test against a view.
        if (!interest_.sees_everywhere() && body.info.owner != player_ && !body.info.global) continue;
        introduce(body, changes);
        changes.despawned.push_back(body.info.id);
    }
    for (const ShapeId shape : frame_.shapes().retired()) {
        if (shapes_.erase(shape))
            std::erase_if(transfers_, [&](const ShapeTransfer& transfer) { return transfer.shape == shape; });
    }
    for (const BodyId body : step.labelled) {
        const BodyInfo& info = frame_.description(slot_of(body)).info;
        if (interest_.sees(slot_of(body))) changes.labels.push_back({body, info.tag, info.data});
    }
    changes.values.assign(step.values.begin(), step.values.end());
    changes.water_changed = frame_.water_changed() && audience_.speaks_v2();
    if (changes.water_changed) changes.water = frame_.water();
    changes.released = frame_.released();
    std::erase_if(changes.released, [&](BodyId body) { return interest_.hides(body); });
    joints_.follow(changes, new_viewer);
    if (events_) events_->follow(frame_.events(), interest_, events_share * out_.window().rate, now);
    if (events_ && audience_.speaks_v2()) {
        for (const ControlEvent& event : step.control_events) {
            if (frame_.contains(event.body) && interest_.sees(slot_of(event.body))) events_->hold(event);
        }
    }
    if (!changes.empty()) send(changes);
}

void ClientReplicator::send_events() {
    if (events_ && (events_->has_events() || events_->has_skipped())) send(outgoing_changes());
}

void ClientReplicator::send_changes(Time now) {
    Changes& changes = outgoing_changes();
    if (now >= next_interest_update_) {
        next_interest_update_ = now + interest_interval;
        // Adding no more bodies than the stream can carry before the next update keeps results from queueing behind
        // them.
        const double room = out_.window().rate * std::max(snapshot_seconds_, to_seconds(interest_interval)) / 2 -
                            static_cast<double>(out_.window().unsent);
        InterestChanges& interest_changes = fresh_interest_changes();
        interest_.update(interest_changes,
                         static_cast<std::size_t>(std::ceil(std::max(room, 0.0) / introduction_bytes)));
        snapshots_.follow(interest_changes);
        announce(interest_changes.entered, changes);
        changes.left = interest_changes.left;
    }
    if (!transfers_.empty()) add_shape_pieces(changes);
    const bool events_due = events_ && (events_->has_events() || (events_->has_skipped() && now >= next_skip_report_));
    if (events_due || !changes.empty()) {
        send(changes);
        next_skip_report_ = now + skip_report_interval;
    }
}

void ClientReplicator::send_snapshot(InputReport* input, const PredictionSource& source, Time now) {
    const BodyId driven = input != nullptr ? input->body : BodyId::None;
    if (prediction_) prediction_->send_update(source, driven, now);
    const Memory& memory = source.sim().memory(driven);
    if (driven == BodyId::None || !audience_.speaks_v2() || (!prediction_ && memory.empty()))
        return snapshots_.send_snapshot(roster_, input, nullptr, now);

    DriverReport driver{.events_sent = prediction_ ? events_since_join_ : 0};
    add_memory(driver, memory);
    const std::size_t room = snapshots_.room_for_reports();
    if (const std::size_t size = most_bytes_of(*input) + most_bytes_of(driver); size > room)
        input->refusal.resize(first_bytes(input->refusal, input->refusal.size() - (size - room)).size());
    if (prediction_) {
        const std::size_t most = room - most_bytes_of(*input);
        const double share =
            std::min(prediction_share * out_.window().rate * snapshot_seconds_, max_driver_report_bytes);
        prediction_->complete(driver, source, driven, std::min(static_cast<std::size_t>(share), most), most);
    }
    snapshots_.send_snapshot(roster_, input, &driver, now);
}

/// Leaves the last batch of bodies in `changes`, for the caller to send.
void ClientReplicator::announce(std::span<const std::uint32_t> slots, Changes& changes) {
    for (const std::uint32_t slot : slots) {
        if (changes.spawned.size() == bodies_per_message) send_without_events(changes);
        introduce(frame_.description(slot), changes);
    }
}

void ClientReplicator::introduce(const Frame::Description& body, Changes& changes) {
    changes.spawned.push_back(audience_.describe(body.info));
    changes.shape_ids.push_back(body.shape);
    add_shape(body.shape, changes);
}

/// Lists the bodies in the client's replica whose edit it would notice. Call it before the interest set follows a step.
void ClientReplicator::list_edits(std::vector<std::uint32_t>& slots) const {
    slots.clear();
    for (const Frame::Description& before : frame_.edited()) {
        const std::uint32_t slot = slot_of(before.info.id);
        if (!interest_.sees(slot)) continue;
        const Frame::Description& after = frame_.description(slot);
        if (after.shape != before.shape || audience_.describe(after.info) != audience_.describe(before.info)) {
            slots.push_back(slot);
        }
    }
}

void ClientReplicator::add_edit(std::uint32_t slot, Changes& changes) {
    const Frame::Description& body = frame_.description(slot);
    BodyEdit& edit = changes.edited.emplace_back(BodyEdit{audience_.describe(body.info), body.shape});
    if (packed_ && audience_.predicts && body.info.motion == Motion::Static) edit.states = {frame_.entry(slot).plain};
    add_shape(body.shape, changes);
}

/// Sends a shape, or starts to, unless the client has it.
void ClientReplicator::add_shape(ShapeId shape, Changes& changes) {
    if (!shapes_.insert(shape)) return;
    const std::vector<std::uint8_t>& bytes = frame_.shapes()[shape].bytes_for(audience_);
    ShapePiece& piece = changes.shapes.emplace_back(ShapePiece{shape, static_cast<std::uint32_t>(bytes.size())});
    if (bytes.size() <= small_shape_bytes) {
        piece.bytes = bytes;
    } else {
        transfers_.push_back({shape});
    }
}

void ClientReplicator::add_states(Changes& changes) const {
    const Encoding encoding = encoding_of(packed_, audience_.version);
    packed::BitWriter writer(changes.packed);
    packed::DetailWriter details(changes.details);
    for (std::size_t i = 0; i < changes.spawned.size(); ++i) {
        const BodyInfo& body = changes.spawned[i];
        const std::uint32_t slot = slot_of(body.id);
        // A body that was spawned and despawned in one tick has no state, and is sent a blank one.
        const bool lives = frame_.contains(body.id);
        if (encoding == Encoding::PackedV1)
            write_alone(writer, lives ? frame_.packed().v1(slot) : packed::State{}, format_);
        if (encoding == Encoding::PackedV2)
            write_alone(changes.packed, lives ? frame_.packed().v2(slot) : packed::v2::State{}, format_);
        // Prediction needs static bodies exact: a tiny error in a wide floor's rotation is centimetres at its edge.
        if (!packed_ || (audience_.predicts && body.motion == Motion::Static))
            changes.states.push_back(lives ? frame_.entry(slot).plain : PlainState{.id = body.id});
        if (!audience_.speaks_v2() || !lives) continue;
        if (const Bytes detail = frame_.details().of(slot); !detail.empty()) details.add(i, detail);
    }
    writer.finish();
}

/// A large shape is sent a piece with each snapshot, so that nothing else waits long behind it.
void ClientReplicator::add_shape_pieces(Changes& changes) {
    const double share = snapshots_.idle() ? 0.9 : 0.5;
    const double worth = std::min(share * out_.window().rate * snapshot_seconds_, max_piece_bytes);
    auto room = static_cast<std::size_t>(std::max(worth - static_cast<double>(out_.window().unsent), 0.0));
    while (room > 0 && !transfers_.empty()) {
        ShapeTransfer& transfer = transfers_.front();
        const Bytes rest = Bytes(frame_.shapes()[transfer.shape].bytes_for(audience_)).subspan(transfer.sent);
        const Bytes piece = rest.first(std::min(room, rest.size()));
        changes.shapes.push_back({.id = transfer.shape, .bytes = {piece.begin(), piece.end()}});
        room -= piece.size();
        transfer.sent += piece.size();
        if (piece.size() == rest.size()) transfers_.erase(transfers_.begin());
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
    out_.send(encode(outgoing()));
    event_count_ += changes.events.size();
    events_since_join_ += static_cast<std::uint32_t>(changes.events.size() + changes.control_events.size());
    changes.clear();
}

}  // namespace tumble::server
