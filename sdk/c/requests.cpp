#include <cmath>
#include <limits>

#include "protocol/json/read.hpp"
#include "protocol/message/descriptions.hpp"
#include "sdk/c/handle.hpp"

namespace tumble::capi {
namespace {

/// `ask` is given the client, and returns the request that it made.
template <class Ask>
TumbleStatus make_request(TumbleClient* handle, TumbleRequest* request, const Ask& ask) {
    return guarded([&] {
        if (request != nullptr) *request = 0;
        const RequestId made = ask(sender(handle));
        if (request != nullptr) *request = made;
    });
}

/// `make` returns a command, and may set the label that its result repeats.
template <class Make>
TumbleStatus send_command(TumbleClient* handle, TumbleRequest* request, const Make& make) {
    return make_request(handle, request, [&](Client& client) {
        json::Label label;
        Command command = make(label);
        const Answer answer = answer_to(command);
        const RequestId made = client.send(std::move(command));
        handle->notices.expect(made, std::move(label), answer);
        return made;
    });
}

/// Parses `text` as JSON, and calls `read` with the document's root.
template <class Read>
void read_json(const char* text, std::string_view argument, const Read& read) {
    const json::Document document = accepted(json::Document::parse(&required(text, argument)), argument);
    if (const Check fault = read(document.root())) refuse(argument, fault->message());
}

template <class Value>
auto if_given(const Value* value) {
    return value == nullptr ? std::nullopt : std::optional(from_c(*value));
}

/// Input travels as floats and gets no result from the server, so its range is checked here.
double fit_for_input(double value, std::string_view argument) {
    if (std::abs(value) <= std::numeric_limits<float>::max()) return value;
    refuse(argument, "must be finite as a float");
}

Vec3 fit_for_input(const TumbleVec3& v, std::string_view argument) {
    return {fit_for_input(v.x, argument), fit_for_input(v.y, argument), fit_for_input(v.z, argument)};
}

JoinWorld join_from(const char* world, const TumbleJoin& terms) {
    check_flags(terms.flags,
                TUMBLE_JOIN_NO_EVENTS | TUMBLE_JOIN_VELOCITIES | TUMBLE_JOIN_PLAIN | TUMBLE_JOIN_PREDICT |
                    TUMBLE_JOIN_EVENTS_EVERYWHERE | TUMBLE_JOIN_OBSERVE | TUMBLE_JOIN_DEBUG_LINES |
                    TUMBLE_JOIN_NO_WHEELS,
                "terms");
    const std::uint32_t skipped = narrowed(terms.skipped_events, "terms.skipped_events");
    check_flags(skipped, 2 * EventFilter::bit_of(EventKind::OutOfBounds) - 1, "terms.skipped_events");
    return {.name = world == nullptr ? std::string(default_world) : world,
            .events = (terms.flags & TUMBLE_JOIN_NO_EVENTS) == 0,
            .packed = (terms.flags & TUMBLE_JOIN_PLAIN) == 0,
            .velocities = (terms.flags & TUMBLE_JOIN_VELOCITIES) != 0,
            .budget = narrowed(terms.budget, "terms.budget"),
            .view = {terms.view_radius, from_c(terms.view_center)},
            .filter = {~skipped, checked_size(terms.min_impulse, "terms.min_impulse"),
                       (terms.flags & TUMBLE_JOIN_EVENTS_EVERYWHERE) != 0},
            .predict = (terms.flags & TUMBLE_JOIN_PREDICT) != 0,
            .observe = (terms.flags & TUMBLE_JOIN_OBSERVE) != 0,
            .debug_lines = (terms.flags & TUMBLE_JOIN_DEBUG_LINES) != 0,
            .wheels = (terms.flags & TUMBLE_JOIN_NO_WHEELS) == 0};
}

MatchOptions match_from(const TumbleMatch& match) {
    check_flags(match.flags, TUMBLE_MATCH_SEEDED, "match");
    const bool seeded = (match.flags & TUMBLE_MATCH_SEEDED) != 0;
    if (!seeded && match.seed != 0) refuse("match.seed", "needs the flag TUMBLE_MATCH_SEEDED");
    return {.name = &required(match.name, "match.name"),
            .scene = text_or_empty(match.scene),
            .params = text_or_empty(match.params),
            .seed = seeded ? std::optional(match.seed) : std::nullopt};
}

Input input_from(const TumbleInput& given) {
    Input input{fit_for_input(given.move, "input.move"), fit_for_input(given.aim, "input.aim"), given.held,
                narrowed(given.pressed, "input.pressed"), fit_for_input(given.jump, "input.jump")};
    std::ranges::transform(given.axes, input.axes.begin(),
                           [](double axis) { return fit_for_input(axis, "input.axes"); });
    return input;
}

RayCast ray_from(const TumbleRay& ray, double draw_tick) {
    check_flags(ray.flags, TUMBLE_RAY_TRIGGERS | TUMBLE_RAY_AS_DRAWN, "ray");
    RayCast cast{.from = from_c(ray.from), .to = from_c(ray.to), .triggers = (ray.flags & TUMBLE_RAY_TRIGGERS) != 0};
    if (ray.mask != 0) cast.mask = narrowed(ray.mask, "ray.mask");
    if (ray.ignore != 0) cast.ignore = BodyId{ray.ignore};
    if ((ray.flags & TUMBLE_RAY_AS_DRAWN) != 0) cast.moment = draw_tick;
    return cast;
}

}  // namespace
}  // namespace tumble::capi

using namespace tumble;
using namespace tumble::capi;

TumbleStatus tumble_join(TumbleClient* client, const char* world, const TumbleJoin* terms, TumbleRequest* request) {
    return make_request(client, request,
                        [&](Client& to) { return to.join(join_from(world, read_record(terms, "terms"))); });
}

TumbleStatus tumble_leave(TumbleClient* client, TumbleRequest* request) {
    return make_request(client, request, [](Client& to) { return to.leave(); });
}

TumbleStatus tumble_set_view(TumbleClient* client, double radius, const TumbleVec3* center, TumbleId body,
                             TumbleRequest* request) {
    return make_request(client, request, [&](Client& to) {
        return to.set_view({radius, if_given(center).value_or(Vec3{}), BodyId{body}});
    });
}

TumbleStatus tumble_list_worlds(TumbleClient* client, TumbleRequest* request) {
    return make_request(client, request, [](Client& to) { return to.list_worlds(); });
}

TumbleStatus tumble_create_world(TumbleClient* client, const char* name, const char* settings, TumbleRequest* request) {
    return make_request(client, request, [&](Client& to) {
        WorldSettings read;
        if (settings != nullptr) {
            read_json(settings, "settings", [&](const json::Value& root) { return json::read(root, read); });
        }
        return to.create_world(&required(name, "name"), read);
    });
}

TumbleStatus tumble_create_match(TumbleClient* client, const TumbleMatch* match, TumbleRequest* request) {
    return make_request(client, request, [&](Client& to) {
        return to.create_match(match_from(read_record(&required(match, "match"), "match")));
    });
}

TumbleStatus tumble_get_statistics(TumbleClient* client, TumbleRequest* request) {
    return make_request(client, request, [](Client& to) { return to.get_statistics(); });
}

TumbleStatus tumble_list_clients(TumbleClient* client, TumbleRequest* request) {
    return make_request(client, request, [](Client& to) { return to.list_clients(); });
}

TumbleStatus tumble_kick(TumbleClient* client, TumbleId player, const char* reason, TumbleRequest* request) {
    return make_request(client, request, [&](Client& to) { return to.kick(PlayerId{player}, text_or_empty(reason)); });
}

TumbleStatus tumble_control_world(TumbleClient* client, const char* json, TumbleRequest* request) {
    return make_request(client, request, [&](Client& to) {
        ControlWorld control;
        read_json(json, "json", [&](const json::Value& root) { return json::read(root, control); });
        return to.control_world(std::move(control));
    });
}

TumbleStatus tumble_command(TumbleClient* client, const char* json, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& label) {
        static constexpr std::string_view envelope = "id";
        Command command;
        read_json(json, "json",
                  [&](const json::Value& root) { return json::read_command(root, {&envelope, 1}, label, command); });
        return command;
    });
}

TumbleStatus tumble_spawn(TumbleClient* client, const char* json, const TumbleVec3* position,
                          const TumbleQuat* rotation, const TumbleVec3* velocity, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) {
        BodyDef body;
        read_json(json, "json", [&](const json::Value& root) { return json::read(root, body); });
        body.position = if_given(position).value_or(body.position);
        body.rotation = if_given(rotation).value_or(body.rotation);
        body.velocity = if_given(velocity).value_or(body.velocity);
        return Spawn{std::move(body)};
    });
}

TumbleStatus tumble_despawn(TumbleClient* client, TumbleId body, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) { return Despawn{BodyId{body}}; });
}

TumbleStatus tumble_impulse(TumbleClient* client, TumbleId body, const TumbleVec3* impulse, const TumbleVec3* point,
                            TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) {
        return Impulse{BodyId{body}, from_c(required(impulse, "impulse")), if_given(point)};
    });
}

TumbleStatus tumble_force(TumbleClient* client, TumbleId body, const TumbleVec3* force, const TumbleVec3* point,
                          uint32_t ticks, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) {
        return Force{BodyId{body}, from_c(required(force, "force")), if_given(point), ticks};
    });
}

TumbleStatus tumble_set(TumbleClient* client, TumbleId body, const TumbleVec3* position, const TumbleQuat* rotation,
                        const TumbleVec3* velocity, const TumbleVec3* angular_velocity, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) {
        return Set{BodyId{body}, if_given(position), if_given(rotation), if_given(velocity),
                   if_given(angular_velocity)};
    });
}

TumbleStatus tumble_drive(TumbleClient* client, TumbleId body, double throttle, double steer, double brake,
                          double handbrake, TumbleRequest* request) {
    return send_command(client, request,
                        [&](json::Label& /*label*/) { return Drive{BodyId{body}, throttle, steer, brake, handbrake}; });
}

TumbleStatus tumble_ray_cast(TumbleClient* client, const TumbleRay* ray, TumbleRequest* request) {
    return send_command(client, request, [&](json::Label& /*label*/) {
        return ray_from(read_record(&required(ray, "ray"), "ray"), reader(client).draw_tick());
    });
}

TumbleStatus tumble_send_message(TumbleClient* client, const char* topic, const char* data, TumbleRequest* request) {
    return make_request(client, request,
                        [&](Client& to) { return to.send(Custom{&required(topic, "topic"), text_or_empty(data)}); });
}

TumbleStatus tumble_set_input(TumbleClient* client, const TumbleInput* input) {
    return guarded([&] {
        Client& to = sender(client);
        const TumbleInput given = read_record(&required(input, "input"), "input");
        to.set_input(input_from(given));
        to.drive(BodyId{given.body});
    });
}
