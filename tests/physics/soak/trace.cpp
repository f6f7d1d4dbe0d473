#include "tests/physics/soak/trace.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/limits.hpp"
#include "server/physics/saved_world.hpp"
#include "server/physics/shapes/shape.hpp"

namespace tumble::physics::soak {
namespace {

std::vector<BodyId> populate(World& world, const Scene& scene) {
    std::vector<BodyId> ids;
    for (const Body& body : scene.bodies) {
        BodyDef def = body.def;
        def.shape = base_of(body.geometry.shape);
        if (body.delayed) def.velocity = {}, def.angular_velocity = {};
        ids.push_back(accepted(world.add_body(def)));
    }
    for (const Joint& joint : scene.joints) {
        JointDef def{joint.type, ids[joint.a]};
        if (joint.b) def.b = ids[*joint.b];
        accepted(world.add_joint(def));
    }
    if (scene.water) accepted(world.add_field(*scene.water));
    return ids;
}

struct Actor {
    World& world;
    BodyId body;

    void operator()(const Walk& walk) const { (void)world.move_character(body, walk.velocity, walk.jump); }
    void operator()(const DriveControls& controls) const { (void)world.drive(body, controls); }
    void operator()(const Shove& shove) const { (void)world.apply_impulse(body, shove.impulse); }
    void operator()(const Explosion& explosion) const { (void)world.explode(explosion); }
    void operator()(const Travel& travel) const { (void)world.move_to(body, travel.pose, travel.ticks); }

    void operator()(const Edit& edit) const {
        if (edit.enabled) return (void)world.edit_body(body, {.enabled = edit.enabled});
        BodyDef def = world.definition(body);
        if (edit.geometry) def.shape = edit.geometry->shape;
        if (edit.mass) def.mass = edit.mass;
        if (edit.motion) def.motion = edit.motion;
        if (edit.motion == Motion::Static) def.velocity = {}, def.angular_velocity = {};
        (void)world.redefine_body(body, def);
    }
};

void act(World& world, const Scene& scene, const std::vector<BodyId>& ids, int tick) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        for (const Action& action : scene.bodies[i].actions)
            if (action.tick == tick) std::visit(Actor{world, ids[i]}, action.what);
    }
}

/// Every body's state. Empty if a body is gone or its state is not finite.
std::optional<Frame> frame_of(const World& world, const std::vector<BodyId>& ids) {
    Frame frame;
    for (const BodyId id : ids) {
        if (!world.contains(id)) return {};
        const BodyState& state = frame.emplace_back(world.state(id));
        if (!std::isfinite(length(state.position) + length(state.velocity) + length(state.angular_velocity) +
                           state.rotation.w))
            return {};
    }
    return frame;
}

bool is_all_asleep(const Scene& scene, const Frame& frame) {
    for (std::size_t i = 0; i < frame.size(); ++i)
        if (scene.bodies[i].is_dynamic() && !frame[i].asleep) return false;
    return true;
}

}  // namespace

Trace simulate(const Scene& scene, std::optional<int> restored_at) {
    World world = accepted(World::create(scene.settings));
    const std::vector<BodyId> ids = populate(world, scene);
    for (int tick = 0; tick < scene.launch_tick; ++tick) world.step();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Body& body = scene.bodies[i];
        if (body.delayed && world.contains(ids[i]))
            accepted(world.edit_body(ids[i],
                                     {.velocity = body.def.velocity, .angular_velocity = body.def.angular_velocity}));
    }

    Trace trace{.first_tick = scene.launch_tick};
    for (int tick = scene.launch_tick;; ++tick) {
        std::optional<Frame> frame = frame_of(world, ids);
        trace.blew_up = !frame;
        if (trace.blew_up) break;
        trace.frames.push_back(std::move(*frame));
        if (tick == scene.last_tick || (scene.settles && is_all_asleep(scene, trace.frames.back()))) break;
        if (tick == restored_at) world = accepted(World::restore(world.save()));
        act(world, scene, ids, tick);
        world.step();
        for (const Event& event : world.events()) trace.events.emplace_back(tick + 1, event);
    }
    trace.hash = world.hash();
    return trace;
}

DVec3 center_of_mass(const Body& body, const BodyState& state) {
    return state.position + widen(rotate(state.rotation, body.geometry.shape->center));
}

DVec3 spin_momentum(const Body& body, const BodyState& state) {
    const Shape& shape = *body.geometry.shape;
    const Quat axes = state.rotation * shape.principal_axes;
    return widen(rotate(axes, scale(unrotate(axes, state.angular_velocity), shape.moments))) * *body.def.mass;
}

double fastest_point(const Body& body, const BodyState& state) {
    return length(state.velocity) + length(state.angular_velocity) * body.geometry.bounding_radius;
}

Quat turn_since_start(const Scene& scene, const Frame& frame, std::optional<std::size_t> body) {
    return body ? frame[*body].rotation * inverse(scene.bodies[*body].def.rotation) : Quat{};
}

DVec3 carried_point(const Scene& scene, const Frame& frame, std::optional<std::size_t> body, DVec3 point) {
    if (!body) return point;
    return frame[*body].position +
           rotate(turn_since_start(scene, frame, body), point - scene.bodies[*body].def.position);
}

bool has_everyday_speed(const BodyState& state) {
    return length(state.velocity) <= 100 && length(state.angular_velocity) <= 60;
}

bool nears_speed_caps(const Scene& scene, const Frame& frame) {
    return std::ranges::any_of(frame, [&](const BodyState& state) {
        return length(state.velocity) > scene.settings.max_speed / 2 ||
               length(state.angular_velocity) > limits::max_spin / 2;
    });
}

}  // namespace tumble::physics::soak
