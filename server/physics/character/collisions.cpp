#include "server/physics/character/collisions.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/steering.hpp"
#include "server/physics/character/touches.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/sleep.hpp"

namespace tumble::physics {
namespace {

/// A character that takes time to accelerate keeps some speed beyond that of a body that it pushes, or its push could
/// not overcome friction. That speed is this times the length of a step, m/s^2.
constexpr float push_lead = 20;

}  // namespace

Vec3 Collisions::arm_of(Index slot, Vec3 point) const {
    return narrow(body_.center + widen(point) - world_.bodies[slot].center);
}

float Collisions::closing_speed(Index slot, Vec3 point, Vec3 direction) const {
    const Body& other = world_.bodies[slot];
    return std::max(dot(intent_ - narrow(other.velocity) - cross(other.spin, arm_of(slot, point)), direction), 0.0F);
}

void Collisions::push(const Bump& bump) {
    const Body& other = world_.bodies[bump.body];
    const bool is_carrier = carrier_ != no_index ? bump.body == carrier_ : world_.id(bump.body) == character_.carrier;
    if (character_.settings.pushable && !is_carrier) {
        character_.coupling.bumped = pushes_ = true;
        return;
    }
    // A body that touches the capsule's side is pushed at the point of that side nearest the height of its centre.
    Vec3 point = bump.point;
    const Convex capsule = world_.placed(character_.body, body_.center).part(0);
    if (std::abs(dot(bump.normal, capsule.axes.y)) < 0.01F) {
        const float half = capsule.half_size.y, center = dot(narrow(other.center - body_.center), capsule.axes.y);
        point += capsule.axes.y * (std::clamp(center, -half, half) - dot(point, capsule.axes.y));
    }
    const float speed = closing_speed(bump.body, point, -bump.normal);
    float force = 0;
    if (!is_carrier) {
        const Vec3 lever = cross(arm_of(bump.body, point), -bump.normal);
        const float mass = other.is_dynamic() ? other.mass : find_character(world_, bump.body)->settings.mass;
        const float give = 1 / mass + dot(lever, spin_from(other, world_.shape(bump.body), lever));
        force = std::min(speed / (give * tick_), push_force());
        speed_gains_.push_back({bump.body, force * give * tick_});
        press(bump.body, point, -bump.normal * force);
        if (carrier_ != no_index && world_.bodies[carrier_].is_dynamic()) press(carrier_, point, bump.normal * force);
        pushes_ = true;
    }
    step_.add_impact(world_, character_.body, bump.body, body_.center + widen(point), bump.normal, speed,
                     force * tick_);
}

float Collisions::push_force() const {
    const Character& settings = character_.settings;
    if (!settings.grip) return settings.push_force;
    return std::min(settings.push_force, character_.traction * settings.mass * length(gravity_of(world_, character_)));
}

void Collisions::press(Index slot, Vec3 point, Vec3 force) {
    wake(world_, slot);
    Body& other = world_.bodies[slot];
    other.force += force;
    other.torque += cross(arm_of(slot, point), force);
}

void Collisions::report_touches(const CharacterMover& mover, bool was_grounded) {
    FixedVector<Index, 9> reported;
    const auto report = [&](Index other, Vec3 point, Vec3 normal) {
        if (world_.bodies[other].is_dynamic() || !wants_touches(world_, {character_.body, other})) return;
        if (std::ranges::count(reported, other) > 0) return;
        reported.push_back(other);
        const float speed = closing_speed(other, point, -normal);
        step_.add_impact(world_, character_.body, other, body_.center + widen(point), normal, speed,
                         speed * character_.settings.mass);
    };
    if (mover.ground && !was_grounded) report(mover.ground->body, mover.ground->point, mover.ground->normal);
    for (const Touch& touch : mover.touches) report(touch.body, touch.point, touch.normal);
}

void Collisions::meet_walls(const CharacterMover& mover) {
    for (const Touch& touch : mover.touches) {
        if (touch.wall == Vec3{} || (character_.coupling.bumped && is_movable(world_, touch.body))) continue;
        const Body& other = world_.bodies[touch.body];
        float wall_speed = dot(velocity_at(other, body_.center + widen(touch.point)) - character_.drift, touch.wall);
        for (const auto& [body, gain] : speed_gains_) wall_speed -= body == touch.body ? gain + push_lead * tick_ : 0;
        stop_at_wall(character_, touch.wall, wall_speed);

        const bool sweeps = other.motion == Motion::Kinematic && find_character(world_, touch.body) == nullptr;
        const float short_by = wall_speed - dot(character_.stride + character_.slide, touch.wall);
        if (character_.settings.pushable && character_.grounded && sweeps && wall_speed > 0 && short_by > 0)
            character_.slide += touch.wall * short_by, character_.resting = false;
    }
}

}  // namespace tumble::physics
