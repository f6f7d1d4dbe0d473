#include "server/physics/character/riding.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/coupling.hpp"
#include "server/physics/character/solved_moves.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/sleep.hpp"

namespace tumble::physics {
namespace {

/// A rider with a smaller share of its carrier's mass than this is applied as a force, not solved as a mass.
constexpr float min_mass_ratio = 1e-6F;
/// The cap on the mass ratio for a rider that is applied as a force. More would shoot a light carrier away.
constexpr float max_load_ratio = 10;

/// The coefficient of friction of feet, unless the carrier would slide first.
constexpr float full_grip = 4;
/// A carrier that lies on something with less friction than this is meant to slide.
constexpr float slippery = 0.2F;

/// Feet that fall behind their carrier more slowly than this do not skid, m/s^2.
constexpr float min_skid = 0.2F;

/// On a carrier that lies on something, a landing faster than this is cushioned, m/s.
constexpr float min_cushioned_speed = 0.3F;
constexpr float landing_deceleration = 50;  // m/s^2

/// A rider stays on a carrier that falls away from it more slowly than this, m/s.
constexpr float parting_speed = 1.5F;
/// A rider reports no velocity once its carrier has been still for this long, so that both can sleep, s.
constexpr float settling_time = 0.25F;

/// What a carrier lies on.
struct CarrierSupport {
    bool any = false;
    bool fixed = false;  ///< Some of it is static or kinematic.
    float friction = 0;  ///< The highest coefficient among the supporting contacts.
};

CarrierSupport support_of(const WorldState& world, Index carrier, Vec3 up) {
    CarrierSupport support;
    for_contacts_of(world, carrier, [&](Index index, Index other) {
        const Contact& contact = world.contacts[index];
        if (find_character(world, other) != nullptr) return;
        for_manifolds_of(world, contact, [&](const Manifold& manifold) {
            if (dot(manifold.normal, contact.a == other ? up : -up) < 0.5F) return;
            support.any = true;
            support.fixed |= !world.bodies[other].is_dynamic();
            support.friction = std::max(support.friction, manifold.friction);
        });
    });
    return support;
}

/// The feet get less friction than the carrier has on its support, or an instant start would kick a plank away.
std::optional<float> safe_grip(const CarrierSupport& support) {
    if (support.friction < slippery) return std::nullopt;
    return std::min(0.8F * support.friction, full_grip);
}

/// Turns the impulse of a landing or a jump into a force, as knees do, since an impulse would bounce a light carrier
/// off its support. A landing is spread over several steps.
void cushion(WorldState& world, Ride& ride, Vec3 up, const CarrierSupport& support) {
    Body& body = world.bodies[ride.rider];
    const Body& carrier = world.bodies[ride.carrier];
    const Vec3 ground_velocity = narrow(carrier.velocity) + cross(carrier.spin, rotate(carrier.rotation, ride.foot));
    if (support.fixed && ride.jump_speed > 0) ride.firm_rise = dot(ground_velocity, up);
    const float closing = dot(ground_velocity - ride.velocity, up), tick = static_cast<float>(world.tick_length());
    const float landing = closing < min_cushioned_speed ? 0 : closing;
    const float braked = std::min(landing, landing_deceleration * tick);
    body.velocity += widen(up * (landing + ride.jump_speed));
    body.force -= up * (body.mass * (braked + ride.jump_speed) / tick);
    ride.cushioned = up * (braked - landing);
}

void begin_ride(WorldState& world, Ride& ride) {
    CharacterState& character = *find_character(world, ride.rider);
    Body &body = world.bodies[ride.rider], &carrier = world.bodies[ride.carrier];
    const Vec3 gravity = gravity_of(world, character), up = up_of(world, character);
    const Vec3 arm = rotate(carrier.rotation, ride.foot);
    const float mass = std::min(character.settings.mass, max_mass_ratio * carrier.mass);
    character.coupling.ride_begun = character.settings.pushable;
    wake(world, ride.rider);
    for_contacts_of(world, ride.rider, [&](Index contact, Index) { mark_stale(world, contact); });

    ride.coupled = mass > min_mass_ratio * carrier.mass && !character.pinned && !ride.rammed &&
                   find_contact(world, world.by_age(ride.rider, ride.carrier)) != no_index;
    if (!ride.coupled) {
        const Vec3 weight = gravity * std::min(mass, max_load_ratio * carrier.mass);
        carrier.force += weight;
        carrier.torque += cross(arm, weight);
        return;
    }
    const CarrierSupport support = support_of(world, ride.carrier, up);
    character.foot_friction = safe_grip(support).value_or(full_grip);
    if (character.settings.grip) character.foot_friction = std::min(character.foot_friction, character.traction);
    character.ground_point = -ride.to_center;
    set_dynamic(world, ride.rider, mass);
    body.center = carrier.center + widen(arm + ride.to_center);
    body.velocity = widen(ride.velocity - ride.walk - up * ride.jump_speed);
    body.spin = {};
    ride.linear_damping = std::exchange(body.linear_damping, 0);
    // The fields act only as the controller found them. For a jump cancel gravity too, since the controller has applied
    // it.
    body.force = {};
    body.force =
        ((ride.jump_speed > 0 ? Vec3{} : gravity) - mean_acceleration(world, ride.rider, world.tick_length())) * mass;
    if (ride.pull != Vec3{} && ride.jump_speed == 0) body.force += ride.pull * mass;
    if (support.any) cushion(world, ride, up, support);
}

/// Splits the rider's velocity after the solve into the character's `drift` and `own_velocity`.
void keep_momentum(const WorldState& world, const Ride& ride, CharacterState& character) {
    const Body& carrier = world.bodies[ride.carrier];
    const Vec3 up = up_of(world, character);
    const auto foot_velocity = [&](Quat rotation) {
        return narrow(carrier.velocity) + cross(carrier.spin, rotate(rotation, ride.foot));
    };
    if (!ride.coupled) {
        character.own_velocity = ride.walk;
        if (character.grounded && !character.pinned) character.drift = foot_velocity(carrier.rotation);
        return;
    }
    // The solver keeps its levers as they were when the step began.
    const float ground_rise = dot(foot_velocity(ride.carrier_start.rotation), up);
    const Vec3 fall = gravity_of(world, character) * static_cast<float>(world.tick_length());
    const float free_rise = dot(ride.velocity + fall, up) - ride.jump_speed;
    // Feet do not bounce: they part from the carrier only if it falls away.
    Vec3 velocity = narrow(world.bodies[ride.rider].velocity);
    const float withheld_fall = ride.jump_speed > 0 ? dot(fall, up) : 0;
    velocity -= up * std::max(dot(velocity, up) + withheld_fall - std::max(ground_rise, free_rise), 0.0F);
    character.drift = foot_velocity(carrier.rotation);
    character.own_velocity = velocity + ride.walk - character.drift;
    if (character.grounded && dot(velocity, up) - ground_rise < parting_speed) {
        character.own_velocity += ride.cushioned;
        return;
    }

    const Vec3 rise = up * dot(character.own_velocity, up);
    character.drift += rise;
    character.own_velocity -= rise;
    // Fixed ground takes all the reaction, however the carrier shakes under the jump.
    if (ride.firm_rise) character.drift += up * (*ride.firm_rise - dot(character.drift, up));
    if (ride.jump_speed > 0) character.drift += up * ride.jump_speed + fall;
    character.grounded = character.resting = false;
}

/// Adds the solver's impulse, and the part of a landing that is still to come, to the impact that the controller
/// reported.
void report_load(const WorldState& world, const Ride& ride, Vec3 up, float mass, CharacterStep& step) {
    const Index contact = find_contact(world, world.by_age(ride.rider, ride.carrier));
    if (contact == no_index) return;
    const Body& carrier = world.bodies[ride.carrier];
    for_manifolds_of(world, world.contacts[contact], [&](const Manifold& manifold) {
        step.add_impact(world, ride.rider, ride.carrier, carrier.center + widen(rotate(carrier.rotation, ride.foot)),
                        up, 0, manifold.impulse + mass * length(ride.cushioned));
    });
}

/// Takes the rider to where its carrier is, and at least as high as `lowest`.
void follow_carrier(WorldState& world, Ride& ride, std::optional<DVec3> lowest, Paths& paths) {
    CharacterState& character = *find_character(world, ride.rider);
    Body& body = world.bodies[ride.rider];
    const Body& carrier = world.bodies[ride.carrier];
    const Vec3 up = up_of(world, character);
    ride.followed = {carrier.center, carrier.rotation};

    const Quat turn = carrier.rotation * inverse(ride.carrier_start.rotation);
    const Vec3 about_up = up * dot(Vec3{turn.x, turn.y, turn.z}, up);
    const Quat yaw = turn.w * turn.w > 0.01F ? normalized(Quat{about_up.x, about_up.y, about_up.z, turn.w}) : Quat{};
    body.rotation = normalized(yaw * ride.rider_start.rotation);
    body.spin = up * dot(carrier.spin, up);

    character.ground_point = -rotate(yaw, ride.to_center);
    DVec3 aim = carrier.center + widen(rotate(carrier.rotation, ride.foot) - character.ground_point);
    if (lowest) aim += widen(up) * std::max(dot(*lowest - aim, widen(up)), 0.0);
    body.center = ride.rider_start.center + widen(ride.move);
    Vec3 correction = narrow(aim - body.center);
    if (world.flat()) correction.z = 0;
    move_after_solve(world, character, correction, world.shape(ride.rider).parts[0].radius,
                     [&](CharacterMover& mover, const CharacterQueries&) {
                         mover.ride(correction);
                         mover.depenetrate();
                     });
    retrace(world, ride.rider, ride.rider_start, paths);
    if (character.grounded && carrier.still_time > settling_time && length(ride.walk) < 1e-3F)
        body.velocity = {}, body.spin = {};
}

void finish_ride(WorldState& world, Ride& ride, CharacterStep& step, Paths& paths) {
    CharacterState& character = *find_character(world, ride.rider);
    const bool was_grounded = character.grounded;
    keep_momentum(world, ride, character);
    const Vec3 up = up_of(world, character), slip = character.own_velocity - ride.walk;
    const Vec3 skid = slip - up * dot(slip, up);
    const auto tick = static_cast<float>(world.tick_length());
    if (character.settings.grip && length(skid) > min_skid * tick) character.slide += skid;
    if (ride.belt != Vec3{}) character.drift += ride.belt, character.own_velocity -= ride.belt;
    if (ride.coupled) report_load(world, ride, up, character.settings.mass, step);
    const bool thrown = was_grounded && !character.grounded;
    follow_carrier(world, ride, thrown ? std::optional(world.bodies[ride.rider].center) : std::nullopt, paths);
}

/// Moves a character through as much of its blocked move as is free, now that the body that it pushed has moved.
void finish_blocked_move(WorldState& world, const BlockedMove& blocked, Paths& paths) {
    // A body in an impact may have sunk into what it hit, and needs the room to come out again.
    bool in_impact = false;
    for_contacts_of(world, blocked.body, [&](Index, Index other) {
        const Index place = world.activity[other].awake_index;
        in_impact |= place < paths.latest.size() && (paths[place].must_sweep || paths[place].impacts > 0);
    });
    if (in_impact) return;
    const Path& path = paths[world.activity[blocked.body].awake_index];
    const BodyPose start{path.origin, paths.at(path, 0).rotation};
    move_after_solve(world, *find_character(world, blocked.body), blocked.move, 2 * touch_distance,
                     [&](CharacterMover& mover, const CharacterQueries&) { mover.advance(blocked.move); });
    retrace(world, blocked.body, start, paths);
}

}  // namespace

bool is_ridden(const WorldState& world, Index slot) {
    bool ridden = false;
    if (world.characters.empty()) return ridden;
    for_contacts_of(world, slot, [&](Index, Index other) {
        ridden |= world.bodies[other].is_dynamic() && rides_on(world, other, slot);
    });
    return ridden;
}

bool rides_on(const WorldState& world, Index rider, Index carrier) {
    const CharacterState* character = find_character(world, rider);
    return character != nullptr && character->grounded && character->carrier == world.id(carrier);
}

std::optional<float> safe_grip_on(const WorldState& world, Index carrier, Vec3 up) {
    return safe_grip(support_of(world, carrier, up));
}

void begin_rides(WorldState& world, CharacterStep& step) {
    couple_characters(world);
    std::erase_if(step.rides, [&](const Ride& ride) { return world.bodies[ride.rider].is_dynamic(); });
    for (Ride& ride : step.rides) begin_ride(world, ride);
}

void end_rides(WorldState& world, CharacterStep& step, Paths& paths) {
    for (const Ride& ride : step.rides) {
        if (!ride.coupled) continue;
        set_dynamic(world, ride.rider, 0);
        world.bodies[ride.rider].linear_damping = ride.linear_damping;
        world.bodies[ride.rider].supports = {};
    }
    uncouple_characters(world);
    for (Ride& ride : step.rides) finish_ride(world, ride, step, paths);
    finish_couplings(world, paths);
}

void finish_characters(WorldState& world, CharacterStep& step, Paths& paths) {
    for (Ride& ride : step.rides) {
        const Body& carrier = world.bodies[ride.carrier];
        const bool moved = carrier.center != ride.followed.center || carrier.rotation != ride.followed.rotation;
        if (moved && find_character(world, ride.rider)->grounded) follow_carrier(world, ride, std::nullopt, paths);
    }
    for (const BlockedMove& blocked : step.blocked_moves) finish_blocked_move(world, blocked, paths);
    for (CharacterState& character : world.characters) {
        if (world.activity[character.body].awake()) character.center = world.bodies[character.body].center;
    }
}

}  // namespace tumble::physics
