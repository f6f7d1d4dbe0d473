#include "server/physics/dynamics/edits.hpp"

#include <limits>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/contact_events.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/journeys.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/limits.hpp"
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

/// Whether a new definition leaves a body's contacts and their forces valid.
bool keeps_contacts(const BodyDef& before, const BodyDef& def) {
    const auto essentials = [](const BodyDef& d) {
        return std::tuple(d.shape.get(), motion_of(d), static_cast<float>(mass_of(d)), d.trigger, d.layer, d.mask,
                          d.group, d.center_of_mass, d.character.has_value());
    };
    return essentials(before) == essentials(def);
}

/// Takes a body out of the simulation, once it has no contacts.
void withdraw(WorldState& world, Index slot) {
    leave_awake_list(world, slot);
    world.tree(world.bodies[slot].tree()).remove(slot);
    world.bodies[slot].enabled = false;
    world.activity[slot] = {};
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

void wake_all_around(WorldState& world, Index slot) {
    wake_vehicles_on(world, slot);
    disturb_neighbours(world, slot);
}

void disable(WorldState& world, Index slot) {
    wake_all_around(world, slot);
    end_contacts_of(world, slot);
    withdraw(world, slot);
    update_joints_of(world, slot);
}

/// The members of a definition's state that differ from an earlier one's.
BodyEdit changes_of_state(const BodyDef& before, const BodyDef& def) {
    const auto if_changed = [](const auto& old, const auto& now) {
        return old == now ? std::nullopt : std::optional(now);
    };
    return {if_changed(before.position, def.position), if_changed(before.rotation, def.rotation),
            if_changed(before.velocity, def.velocity), if_changed(before.angular_velocity, def.angular_velocity),
            if_changed(before.enabled, def.enabled)};
}

}  // namespace

Index add_body(WorldState& world, const BodyDef& def) {
    const Index slot = take_slot(world);
    Body& body = world.bodies[slot];
    body = {.generation = body.generation + 1, .alive = true, .enabled = false, .birth = world.births++};
    set_properties(world, slot, def);
    set_state(world, slot, {def.position, def.rotation, def.velocity, def.angular_velocity});
    if (def.enabled) enable(world, slot);
    set_character(world, slot, def.character);
    set_vehicle(world, slot, def.vehicle);
    return slot;
}

void redefine_body(WorldState& world, Index slot, const BodyDef& def) {
    Body& body = world.bodies[slot];
    const BodyDef before = definition_of(world, slot);
    BodyEdit edit = changes_of_state(before, def);
    if (body.enabled && !def.enabled) disable(world, slot);
    if (body.enabled) wake_all_around(world, slot);
    if (body.enabled && !keeps_contacts(before, def)) {
        if (def.trigger == body.trigger) {
            suspend_contacts_of(world, slot);
        } else {
            end_contacts_of(world, slot);
        }
        withdraw(world, slot);
    }

    const Vec3 old_center = world.shape(slot).center;
    set_properties(world, slot, def);
    const Shape& shape = world.shape(slot);
    if (const Vec3 shift = shape.center - old_center; shift != Vec3{}) {
        body.center += rotate(body.rotation, widen(shift));
        shift_anchors_of(world, slot, shift);
        // A force at the centre of mass follows it, and any other stays at its point of the body.
        for (Push& push : world.pushes) {
            if (push.body == slot && push.point != Vec3{}) push.point -= shift;
        }
    }
    if (shape.never_turns) body.rotation = {}, body.spin = {};
    if (world.flat() && body.motion != Motion::Static) body.center.z = 0;
    if (!body.is_dynamic()) std::erase_if(world.pushes, [&](const Push& push) { return push.body == slot; });
    if (body.motion != Motion::Kinematic || def.character) cancel_journey(world, slot);
    if (body.motion != before.motion) body.flying = body.is_dynamic(), body.leans = body.afloat = false;
    set_inertia(body, shape, world.flat());
    set_character(world, slot, def.character);
    set_vehicle(world, slot, def.vehicle);

    if (!body.enabled && def.enabled) {
        set_state(world, slot, edit);
        enable(world, slot);
    }
    edit_body(world, slot, edit);
}

void remove_body(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    if (body.enabled) disable(world, slot);
    while (body.first_joint != no_index) remove_joint(world, body.first_joint);
    set_character(world, slot, {});
    set_vehicle(world, slot, {});
    cancel_journey(world, slot);
    std::erase_if(world.pushes, [&](const Push& push) { return push.body == slot; });
    std::erase_if(world.springs, [&](const Spring& spring) { return spring.body.slot == slot; });

    body.alive = false;
    world.shapes[slot] = nullptr;
    if (body.generation < std::numeric_limits<std::uint32_t>::max()) world.free_slots.push_back(slot);
}

void edit_body(WorldState& world, Index slot, const BodyEdit& edit) {
    if (edit.position || edit.rotation || edit.velocity || edit.angular_velocity) cancel_journey(world, slot);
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
