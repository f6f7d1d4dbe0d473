#include "server/physics/dynamics/edits.hpp"

#include <limits>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/contact_events.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

Index take_slot(WorldState& world) {
    if (world.free_slots.empty()) {
        world.bodies.emplace_back();
        world.activity.emplace_back();
        world.shapes.emplace_back();
        return static_cast<Index>(world.bodies.size() - 1);
    }
    const Index slot = world.free_slots.back();
    world.free_slots.pop_back();
    return slot;
}

void set_state(WorldState& world, Index slot, const BodyEdit& edit) {
    Body& body = world.bodies[slot];
    const Shape& shape = world.shape(slot);
    if (edit.position || edit.rotation) {
        const DVec3 origin = edit.position.value_or(origin_of(body, shape));
        if (edit.rotation && !shape.never_turns) body.rotation = normalized(*edit.rotation);
        body.center = origin + rotate(body.rotation, widen(shape.center));
        if (world.flat() && body.motion != Motion::Static) body.center.z = 0;
        body.supports = {};
        body.flying = body.is_dynamic();
        set_inertia(body, shape, world.flat());
    }
    if (edit.velocity) body.velocity = *edit.velocity;
    if (edit.angular_velocity && !shape.never_turns) body.spin = *edit.angular_velocity;
    limit_motion(world, body);
    world.mark_changed(slot);
}

void enable(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    body.enabled = true;
    body.box = body.paired_box = {};
    body.supports = {};
    world.activity[slot] = {.dynamic = body.is_dynamic()};
    update_joints_of(world, slot);
    wake(world, slot);
    add_to_tree(world, slot);
}

void disable(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    wake_vehicles_on(world, slot);
    disturb_neighbours(world, slot);
    end_contacts_of(world, slot);
    leave_awake_list(world, slot);
    world.tree(body.tree()).remove(slot);
    body.enabled = false;
    world.activity[slot] = {};
    update_joints_of(world, slot);
}

}  // namespace

Motion motion_of(const BodyDef& def) {
    if (def.character) return def.motion.value_or(Motion::Kinematic);
    return def.motion.value_or(def.shape->has_mass() ? Motion::Dynamic : Motion::Static);
}

double mass_of(const BodyDef& def) {
    if (motion_of(def) != Motion::Dynamic) return 0;
    return def.mass ? *def.mass : (def.density ? *def.density : default_density) * def.shape->volume;
}

DVec3 origin_of(const Body& body, const Shape& shape) {
    return shape.center == Vec3{} ? body.center : body.center - rotate(body.rotation, widen(shape.center));
}

Index add_body(WorldState& world, const BodyDef& def) {
    const Index slot = take_slot(world);
    Body& body = world.bodies[slot];
    body = {.generation = body.generation + 1,
            .layer = def.layer,
            .mask = def.mask,
            .group = def.group,
            .motion = motion_of(def),
            .alive = true,
            .trigger = def.trigger,
            .bullet = def.bullet && motion_of(def) != Motion::Static,
            .mass = static_cast<float>(mass_of(def)),
            .friction = def.friction,
            .restitution = def.restitution,
            .linear_damping = def.linear_damping,
            .angular_damping = def.angular_damping,
            .gravity_scale = def.gravity_scale,
            .enabled = false,
            .special_surface = def.surface_velocity != Vec3{} || def.one_way != Vec3{},
            .birth = world.births++,
            .surface_velocity = def.surface_velocity,
            .one_way = normalized(def.one_way, {})};
    world.shapes[slot] = def.shape;
    set_state(world, slot, {def.position, def.rotation, def.velocity, def.angular_velocity});
    if (def.enabled) enable(world, slot);
    set_character(world, slot, def.character);
    set_vehicle(world, slot, def.vehicle);
    return slot;
}

void remove_body(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    if (body.enabled) disable(world, slot);
    while (body.first_joint != no_index) remove_joint(world, body.first_joint);
    set_character(world, slot, {});
    set_vehicle(world, slot, {});
    std::erase_if(world.pushes, [&](const Push& push) { return push.body == slot; });
    std::erase_if(world.springs, [&](const Spring& spring) { return spring.body.slot == slot; });

    body.alive = false;
    world.shapes[slot] = nullptr;
    if (body.generation < std::numeric_limits<std::uint32_t>::max()) world.free_slots.push_back(slot);
}

void edit_body(WorldState& world, Index slot, const BodyEdit& edit) {
    set_state(world, slot, edit);
    edit_character(world, slot, edit);
    edit_vehicle(world, slot, edit);
    wake_vehicles_on(world, slot);
    const bool was_enabled = world.bodies[slot].enabled;
    if (edit.enabled.value_or(was_enabled) != was_enabled)
        return was_enabled ? disable(world, slot) : enable(world, slot);
    if (!was_enabled) return;
    wake(world, slot);
    disturb_neighbours(world, slot);
    if (plan_motion(world, slot)) move_in_tree(world, slot);
}

void apply_impulse(WorldState& world, Index slot, Vec3 impulse, DVec3 point) {
    Body& body = world.bodies[slot];
    if (!body.is_dynamic()) return shove_character(world, slot, impulse);
    body.velocity += widen(impulse) / body.mass;
    // A larger impulse would be clamped to the maximum spin anyway, and could overflow before that.
    const double sqrt_inverse_inertia = std::max<double>(max_component(body.sqrt_inverse_inertia), 1e-15);
    const DVec3 moment = limit_length(cross(point - body.center, widen(impulse)),
                                      1e6 * limits::max_spin / (sqrt_inverse_inertia * sqrt_inverse_inertia));
    body.spin += spin_from(body, world.shape(slot), narrow(moment));
    limit_motion(world, body);
    if (!body.enabled) return world.mark_changed(slot);
    wake(world, slot);
    if (plan_motion(world, slot)) move_in_tree(world, slot);
}

}  // namespace tumble::physics
