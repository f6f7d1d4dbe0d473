#include "sdk/c/notices.hpp"

#include "protocol/json/write.hpp"
#include "sdk/c/boundary.hpp"
#include "sdk/core/names.hpp"

namespace tumble::capi {
namespace {

constexpr std::int32_t notice_kind(EventKind kind) {
    return TUMBLE_NOTICE_CONTACT_BEGIN + static_cast<std::int32_t>(kind);
}

// The C constants equal the wire protocol's enum values, and neither may change.
static_assert(notice_kind(EventKind::OutOfBounds) == TUMBLE_NOTICE_OUT_OF_BOUNDS);
static_assert(static_cast<int>(CloseReason::Kicked) == TUMBLE_CLOSE_KICKED);

}  // namespace

void Notices::listen_to(Client& client) {
    names_ = names_in(client);
    ClientHandlers& on = client.on;
    on.spawned = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_SPAWNED, body); };
    on.shaped = on.labelled =
        on.edited = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_CHANGED, body); };
    on.despawned = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_DESPAWNED, body); };
    on.left_view = [this](const ReplicaBody& body) { add_body(TUMBLE_NOTICE_BODY_LEFT_VIEW, body); };
    on.result = [this](RequestId request, const CommandResult& result) { add_result(request, result); };
    on.event = [this](const Event& event) { add_event(event); };
    on.worlds = [this](const WorldList& list) { add_worlds(list); };
    on.joined = [this](const WorldInfo& world) {
        entries_.push_back({{.kind = TUMBLE_NOTICE_JOINED, .tick = world.tick}, world.name});
    };
    on.message = [this](const Custom& message) {
        entries_.push_back({{.kind = TUMBLE_NOTICE_MESSAGE}, message.topic, message.data});
    };
    on.value = [this](const KeyValue& entry) {
        entries_.push_back({{.kind = TUMBLE_NOTICE_VALUE}, entry.key, entry.value});
    };
    on.status = [this](const WorldStatus& status) {
        if (!status.deleted) return;
        entries_.push_back(
            {{.kind = status.replaced ? TUMBLE_NOTICE_WORLD_REPLACED : TUMBLE_NOTICE_WORLD_DELETED}, status.moved_to});
    };
    on.closed = [this](const Goodbye& goodbye) {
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

void Notices::add_body(std::int32_t kind, const ReplicaBody& body) {
    entries_.push_back({{.kind = kind, .body = to_c(body.info.id)}, body.info.name});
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
                           .t = hit.t},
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
                 .impulse = event.impulse}};
    json::write_event(entry.json, event, names_);
    entry.json.pop_back();
    entries_.push_back(std::move(entry));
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
    entries_.push_back({.fields = {.kind = TUMBLE_NOTICE_WORLDS}, .json = text + "]}"});
}

}  // namespace tumble::capi
