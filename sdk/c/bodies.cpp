#include <ranges>

#include "protocol/message/text.hpp"
#include "sdk/c/handle.hpp"

namespace tumble::capi {
namespace {

static_assert(static_cast<int>(Motion::Kinematic) == TUMBLE_MOTION_KINEMATIC);

/// As Wheel::width documents it.
constexpr double default_width_per_radius = 0.6;

TumbleBody body_to_draw(const ReplicaBody& body, const predict::Predictor& predictor) {
    const BodyInfo& info = body.info;
    const BodyState state = predictor.state(body);
    const std::optional<double> correction = predictor.correction(info.id);
    return {.flags = flag_if(info.trigger, TUMBLE_BODY_TRIGGER) | flag_if(info.character, TUMBLE_BODY_CHARACTER) |
                     flag_if(state.asleep, TUMBLE_BODY_ASLEEP) | flag_if(state.grounded, TUMBLE_BODY_GROUNDED) |
                     flag_if(!body.enabled(), TUMBLE_BODY_DISABLED) |
                     flag_if(info.traits && info.traits->vehicle, TUMBLE_BODY_VEHICLE) |
                     flag_if(info.global, TUMBLE_BODY_GLOBAL) |
                     flag_if(predictor.predicts(info.id), TUMBLE_BODY_PREDICTED) |
                     flag_if(correction.has_value(), TUMBLE_BODY_RECONCILED),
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
            .data = info.data.c_str(),
            .visual = info.visual.c_str(),
            .ground = to_c(state.ground),
            .ground_normal = to_c(state.ground_normal),
            .correction = correction.value_or(0)};
}

TumbleWheel wheel_to_draw(const Wheel& wheel, const WheelState& state) {
    return {.flags = flag_if(state.grounded, TUMBLE_WHEEL_GROUNDED),
            .position = {wheel.position.x, wheel.position.y + state.travel, wheel.position.z},
            .radius = wheel.radius,
            .width = wheel.width.value_or(default_width_per_radius * wheel.radius),
            .travel = state.travel,
            .steer = state.steer,
            .spin = state.spin,
            .slip = state.slip};
}

const ReplicaBody& known_body(const TumbleClient* handle, TumbleId id) {
    if (const ReplicaBody* body = reader(handle).replica().find(BodyId{id})) return *body;
    throw Failure{TUMBLE_NOT_FOUND, "no body in view has the id " + std::to_string(id)};
}

struct KnownVehicle {
    const Vehicle& layout;
    VehicleState state;  ///< It has one wheel for each of the layout's.
};

KnownVehicle known_vehicle(const TumbleClient* handle, TumbleId id) {
    const ReplicaBody& body = known_body(handle, id);
    std::optional<VehicleState> state = handle->predictor->vehicle(body);
    if (!state) throw Failure{TUMBLE_NOT_FOUND, quote(body.info.name) + " is not a vehicle"};
    return {*body.info.traits->vehicle, std::move(*state)};
}

}  // namespace
}  // namespace tumble::capi

using namespace tumble;
using namespace tumble::capi;

TumbleStatus tumble_get_body(const TumbleClient* client, TumbleId id, TumbleBody* body) {
    return guarded([&] {
        const predict::Predictor& predictor = *required(client, "client").predictor;
        const std::size_t size = stated_size(body, "body");
        write_record(body_to_draw(known_body(client, id), predictor), body, size);
    });
}

TumbleStatus tumble_find_body(const TumbleClient* client, const char* name, TumbleBody* body) {
    return guarded([&] {
        const Client& from = reader(client);
        const std::size_t size = stated_size(body, "body");
        const ReplicaBody* found = from.replica().find(std::string_view(&required(name, "name")));
        if (found == nullptr) throw Failure{TUMBLE_NOT_FOUND, "no body in view is named " + quote(name)};
        write_record(body_to_draw(*found, *client->predictor), body, size);
    });
}

TumbleStatus tumble_get_bodies(const TumbleClient* client, TumbleBody* bodies, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        const LiveReplica& replica = BareClient::of(reader(client)).updater().replica();
        std::vector<const ReplicaBody*>& sorted = client->sorted_bodies;
        sorted.clear();
        for (const auto& [id, body] : replica.all_bodies()) sorted.push_back(&body);
        if (capacity > 0)
            std::ranges::sort(sorted, {}, [](const ReplicaBody* body) { return LiveReplica::order(*body); });
        const auto convert = [&](const ReplicaBody* body) { return body_to_draw(*body, *client->predictor); };
        write_records(sorted, convert, bodies, capacity, count, "bodies");
    });
}

TumbleStatus tumble_get_shape(TumbleClient* client, TumbleId body, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const ReplicaBody& known = known_body(client, body);
        if (!known.has_shape) throw Failure{TUMBLE_NOT_FOUND, "the shape of " + quote(known.info.name) + " is to come"};
        *json = kept_json(*client, JsonOf::Shape, known.info.id, [&] { return json::to_text(known.info.shape); });
    });
}

TumbleStatus tumble_get_traits(TumbleClient* client, TumbleId body, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const BodyInfo& info = known_body(client, body).info;
        *json = info.traits ? kept_json(*client, JsonOf::Traits, info.id, [&] { return json::to_text(*info.traits); })
                            : "{}";
    });
}

TumbleStatus tumble_get_vehicle(const TumbleClient* client, TumbleId body, TumbleVehicle* vehicle) {
    return guarded([&] {
        const std::size_t size = stated_size(vehicle, "vehicle");
        const KnownVehicle known = known_vehicle(client, body);
        write_record(
            TumbleVehicle{.gear = known.state.gear, .rpm = known.state.rpm, .forward = to_c(known.layout.forward)},
            vehicle, size);
    });
}

TumbleStatus tumble_get_wheels(const TumbleClient* client, TumbleId body, TumbleWheel* wheels, uint32_t capacity,
                               uint32_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        const KnownVehicle known = known_vehicle(client, body);
        const auto convert = [&](std::size_t i) {
            return wheel_to_draw(known.layout.wheels[i], known.state.wheels[i]);
        };
        write_records(std::views::iota(std::size_t{0}, known.state.wheels.size()), convert, wheels, capacity, count,
                      "wheels");
    });
}
