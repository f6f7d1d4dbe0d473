#include "sdk/c/notices.hpp"

#include "protocol/json/lines.hpp"
#include "protocol/json/write.hpp"
#include "protocol/session/descriptions.hpp"
#include "sdk/c/boundary.hpp"
#include "sdk/core/bare_client.hpp"
#include "sdk/core/names.hpp"

namespace tumble::capi {
namespace {

constexpr std::int32_t notice_kind(EventKind kind) {
    return TUMBLE_NOTICE_CONTACT_BEGIN + static_cast<std::int32_t>(kind);
}

// The C constants equal the wire protocol's enum values, and neither may change.
static_assert(notice_kind(EventKind::OutOfBounds) == TUMBLE_NOTICE_OUT_OF_BOUNDS);
static_assert(static_cast<int>(CloseReason::Kicked) == TUMBLE_CLOSE_KICKED);

RequestId latest_join(const Client& client) { return BareClient::of(client).updater().latest_join(); }

}  // namespace

bool joined_to_predict(const Client& client) { return BareClient::of(client).updater().prediction().asked; }

void Notices::listen_to(Client& client) {
    names_ = names_in(client);
    ClientHandlers& on = client.on;
    on.spawned = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_SPAWNED, body); };
    on.labelled = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_CHANGED, body, TUMBLE_CHANGE_LABEL); };
    on.edited = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_CHANGED, body, TUMBLE_CHANGE_EDIT); };
    on.shaped = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_CHANGED, body, TUMBLE_CHANGE_SHAPE); };
    on.despawned = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_DESPAWNED, body); };
    on.left_view = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_LEFT_VIEW, body); };
    on.result = [this](RequestId request, const CommandResult& result) { add_result(request, result); };
    const auto add_unless_predicting = [this, &client](const auto& event) {
        if (!joined_to_predict(client)) add_event(event);
    };
    on.event = add_unless_predicting;
    on.control_event = add_unless_predicting;
    on.water = [this](const std::vector<Water>& water) { add_json(TUMBLE_NOTICE_WATER, json::to_text(water)); };
    on.debug_lines = [this](const DebugLines& lines) {
        add_json(TUMBLE_NOTICE_DEBUG_LINES, every_key(lines), lines.tick);
    };
    on.statistics = [this](const Statistics& all) { add_json(TUMBLE_NOTICE_STATISTICS, every_key(all)); };
    on.clients = [this](const ClientList& list) { add_json(TUMBLE_NOTICE_CLIENTS, every_key(list)); };
    on.worlds = [this](const WorldList& list) { add_worlds(list); };
    on.joined = [this, &client](const WorldInfo& world) {
        entries_.push_back(
            {{.kind = TUMBLE_NOTICE_JOINED, .request = latest_join(client), .tick = world.tick}, world.name});
    };
    on.message = [this](const Custom& message) {
        entries_.push_back({{.kind = TUMBLE_NOTICE_MESSAGE}, message.topic, message.data});
    };
    on.value = [this](const KeyValue& entry) {
        entries_.push_back({{.kind = TUMBLE_NOTICE_VALUE}, entry.key, entry.value});
    };
    on.status = [this, &client](const WorldStatus& status) {
        if (!status.deleted) return;
        const std::int32_t kind = status.replaced ? TUMBLE_NOTICE_WORLD_REPLACED : TUMBLE_NOTICE_WORLD_DELETED;
        entries_.push_back({{.kind = kind, .request = latest_join(client)}, status.moved_to});
    };
    on.closed = [this](const Goodbye& goodbye) {
        closed_ = true;
        const auto code = static_cast<std::int32_t>(goodbye.reason);
        entries_.push_back({.fields = {.kind = TUMBLE_NOTICE_CLOSED, .code = code}, .text = describe(goodbye)});
    };
}

void Notices::expect(RequestId request, json::Label label, Answer answer) {
    pending_.emplace(request, PendingCommand{std::move(label), answer});
}

TumbleNotice Notices::at(std::size_t index) const {
    const Entry& entry = entries_[index];
    TumbleNotice notice = entry.fields;
    notice.name = entry.name.c_str();
    notice.text = entry.text.c_str();
    notice.json = entry.json.c_str();
    return notice;
}

void Notices::add_body(std::int32_t kind, const ReplicaBody& body, std::int32_t change) {
    entries_.push_back({{.kind = kind, .code = change, .body = to_c(body.info.id)}, body.info.name});
}

void Notices::add_result(RequestId request, const CommandResult& result) {
    const Hit hit = result.hit.value_or(Hit{.body = result.body});
    Entry entry{.fields = {.kind = TUMBLE_NOTICE_RESULT,
                           .request = request,
                           .tick = result.tick,
                           .body = to_c(hit.body),
                           .joint = to_c(result.joint),
                           .point = to_c(hit.point),
                           .normal = to_c(hit.normal),
                           .t = hit.t,
                           .speed = result.speed.value_or(0),
                           .moment = result.moment.value_or(0),
                           .position = result.position.value_or(0),
                           .force = result.force.value_or(0),
                           .torque = result.torque.value_or(0)},
                .text = result.error};
    const auto kept = pending_.extract(request);
    const PendingCommand command = kept ? std::move(kept.mapped()) : PendingCommand{};
    json::write_result(entry.json, result, command.label, command.answer, names_);
    entry.json.pop_back();
    entries_.push_back(std::move(entry));
}

void Notices::add_event(const Event& event) {
    Entry entry{{.kind = notice_kind(event.kind),
                 .tick = event.tick,
                 .body = to_c(event.a),
                 .other = to_c(event.b),
                 .joint = to_c(event.joint),
                 .point = to_c(event.point),
                 .normal = to_c(event.normal),
                 .speed = event.speed,
                 .impulse = event.impulse,
                 .event_kind = notice_kind(event.kind)}};
    json::write_event(entry.json, event, names_);
    entry.json.pop_back();
    entries_.push_back(std::move(entry));
}

void Notices::add_event(const ControlEvent& event) {
    Entry entry{{.kind = TUMBLE_NOTICE_CONTROL_EVENT,
                 .tick = event.tick,
                 .body = to_c(event.body),
                 .event_kind = TUMBLE_NOTICE_CONTROL_EVENT},
                event.name,
                event.data};
    json::write_event(entry.json, event, names_);
    entry.json.pop_back();
    entries_.push_back(std::move(entry));
}

void Notices::add_predicted(const predict::PredictedEvent& predicted) {
    if (closed_ && entries_.empty()) return;
    std::visit([this](const auto& event) { add_event(event); }, predicted.event);
    TumbleNotice& notice = entries_.back().fields;
    notice.event_id = predicted.id;
    switch (predicted.status) {
        case predict::EventStatus::Unpredicted: break;
        case predict::EventStatus::Predicted: notice.event_status = TUMBLE_EVENT_PREDICTED; break;
        case predict::EventStatus::Confirmed:
            notice.kind = TUMBLE_NOTICE_EVENT_CONFIRMED;
            notice.event_status = TUMBLE_EVENT_CONFIRMED;
            break;
        case predict::EventStatus::Withdrawn:
            notice.kind = TUMBLE_NOTICE_EVENT_WITHDRAWN;
            notice.event_status = TUMBLE_EVENT_WITHDRAWN;
            break;
    }
    if (closed_) std::swap(entries_.back(), entries_[entries_.size() - 2]);
}

void Notices::add_json(std::int32_t kind, std::string text, Tick tick) {
    entries_.push_back({.fields = {.kind = kind, .tick = tick}, .json = std::move(text)});
}

void Notices::add_worlds(const WorldList& list) {
    std::string text = R"({"worlds":[)";
    for (const WorldInfo& world : list.worlds) {
        json::separate(text);
        text += '{';
        json::write_key(text, "name", world.name);
        json::write_key(text, "tick", world.tick);
        json::write_key(text, "bodies", world.bodies);
        json::write_key(text, "players", world.players);
        json::write_key(text, "paused", world.paused);
        text += '}';
    }
    text += ']';
    json::write_key(text, "scenes", list.scenes);
    add_json(TUMBLE_NOTICE_WORLDS, text + '}');
}

}  // namespace tumble::capi
