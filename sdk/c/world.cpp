#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "sdk/c/handle.hpp"

namespace tumble::capi {
namespace {

static_assert(static_cast<int>(Motion::Kinematic) == TUMBLE_MOTION_KINEMATIC);

TumbleBody body_at(const ReplicaBody& body, double tick) {
    const BodyInfo& info = body.info;
    const BodyState state = body.state_at(tick);
    return {.flags = flag_if(info.trigger, TUMBLE_BODY_TRIGGER) | flag_if(info.character, TUMBLE_BODY_CHARACTER) |
                     flag_if(state.asleep, TUMBLE_BODY_ASLEEP) | flag_if(state.grounded, TUMBLE_BODY_GROUNDED) |
                     flag_if(!body.enabled(), TUMBLE_BODY_DISABLED),
            .id = to_c(info.id),
            .owner = to_c(info.owner),
            .motion = static_cast<std::int64_t>(info.motion),
            .mass = info.mass,
            .position = to_c(state.position),
            .rotation = to_c(state.rotation),
            .velocity = to_c(state.velocity),
            .angular_velocity = to_c(state.angular_velocity),
            .name = info.name.c_str(),
            .tag = info.tag.c_str(),
            .data = info.data.c_str()};
}

const ReplicaBody& known_body(const Client& client, TumbleId id) {
    if (const ReplicaBody* body = client.replica().find(BodyId{id})) return *body;
    throw Failure{TUMBLE_NOT_FOUND, "no body in view has the id " + std::to_string(id)};
}

}  // namespace
}  // namespace tumble::capi

using namespace tumble;
using namespace tumble::capi;

TumbleStatus tumble_get_body(const TumbleClient* client, TumbleId id, TumbleBody* body) {
    return guarded([&] {
        const Client& from = reader(client);
        const std::size_t size = stated_size(body, "body");
        write_record(body_at(known_body(from, id), from.draw_tick()), body, size);
    });
}

TumbleStatus tumble_find_body(const TumbleClient* client, const char* name, TumbleBody* body) {
    return guarded([&] {
        const Client& from = reader(client);
        const std::size_t size = stated_size(body, "body");
        const ReplicaBody* found = from.replica().find(std::string_view(&required(name, "name")));
        if (found == nullptr) throw Failure{TUMBLE_NOT_FOUND, "no body in view is named " + quote(name)};
        write_record(body_at(*found, from.draw_tick()), body, size);
    });
}

TumbleStatus tumble_get_bodies(const TumbleClient* client, TumbleBody* bodies, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        const Client& from = reader(client);
        required(count, "count") = static_cast<uint32_t>(from.replica().size());
        if (capacity == 0) return;
        const std::size_t stride = stated_size(bodies, "bodies");
        const std::vector<const ReplicaBody*> known = from.replica().bodies();
        for (std::size_t i = 0; i < std::min<std::size_t>(capacity, known.size()); ++i) {
            write_record(body_at(*known[i], from.draw_tick()), reinterpret_cast<std::byte*>(bodies) + i * stride,
                         stride);
        }
    });
}

TumbleStatus tumble_get_shape(TumbleClient* client, TumbleId body, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const ReplicaBody& known = known_body(reader(client), body);
        if (!known.has_shape) throw Failure{TUMBLE_NOT_FOUND, "the shape of " + quote(known.info.name) + " is to come"};
        std::string& text = client->shapes[known.info.id];
        if (text.empty()) text = json::to_text(known.info.shape);
        *json = text.c_str();
    });
}

TumbleStatus tumble_get_value(const TumbleClient* client, const char* key, const char** value) {
    return guarded([&] {
        required(value, "value") = "";
        const Values& values = reader(client).replica().values();
        const auto found = values.find(std::string_view(&required(key, "key")));
        if (found == values.end()) throw Failure{TUMBLE_NOT_FOUND, "the world has no value for " + quote(key)};
        *value = found->second.c_str();
    });
}

TumbleStatus tumble_get_key(const TumbleClient* client, uint32_t index, const char** key) {
    return guarded([&] {
        required(key, "key") = "";
        const Values& values = reader(client).replica().values();
        if (index >= values.size()) {
            throw Failure{TUMBLE_NOT_FOUND, "the world has " + std::to_string(values.size()) + " keys"};
        }
        *key = std::next(values.begin(), index)->first.c_str();
    });
}
