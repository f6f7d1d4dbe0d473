#include "server/physics/character/coupling.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/riding.hpp"
#include "server/physics/character/solved_moves.hpp"
#include "server/physics/character/steering.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/limits.hpp"

namespace tumble::physics {
namespace {

/// A little more than the distance at which two bodies get a manifold, m.
constexpr float coupling_margin = 0.025F;
/// What the solver does to a character is rounding if it is under these, m/s^2 and m.
constexpr float min_felt_acceleration = 0.05F, min_felt_shift = 1e-4F;
/// A character that rises from its ground faster than this leaves it: from fixed ground, and from a dynamic body, m/s.
constexpr float lift_off_speed = 0.02F, dynamic_lift_off_speed = 0.5F;
/// A character that is slower than this for long enough reports no velocity, so that its island can sleep, m/s and s.
constexpr float calm_speed = 0.03F, time_to_calm = 0.5F;

/// Whether a character and another body may meet in this step.
bool may_meet(const WorldState& world, const CharacterState& character, Index other) {
    const Body &body = world.bodies[character.body], &second = world.bodies[other];
    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 velocity = character.coupling.planned ? character.coupling.velocity : narrow(body.velocity);
    const float fall = second.flying || !character.grounded ? length(narrow(world.settings.gravity)) * tick : 0;
    const float distance =
        (length(narrow(second.velocity) - velocity) + fall) * tick + world.activity[other].turning + coupling_margin;
    const float jostle = is_pushable(world, other) ? jostle_distance(world) : 0;
    bool near = false;
    run_between_passes(world, character.body, other, work_of::collision, [&] {
        for_pieces_near(world, other, world.placed(character.body, body.center).part(0), body.center, distance + jostle,
                        [&](const Convex&, const Separation&) { near = true; });
    });
    return near;
}

bool needs_solver(const WorldState& world, const CharacterState& character) {
    const bool awake = world.activity[character.body].awake();
    bool needs = character.coupling.bumped || world.bodies[character.body].force != Vec3{};
    for_joints_holding(world, character.body, [&](Index, Index other) {
        needs = needs || awake || (other != no_index && (world.activity[other].awake() || world.bodies[other].changed));
    });
    for_contacts_of(world, character.body, [&](Index contact, Index other) {
        if (needs || world.contacts[contact].joined || (!awake && !world.activity[other].awake())) return;
        if (character.coupling.riding && (other == character.ground.slot || other == character.carrier.slot)) return;
        // Bodies that are about to sleep beside it would otherwise keep waking each other through it.
        const bool settles = world.bodies[other].still_time > time_to_calm / 2 && !world.contacts[contact].touching;
        if (!awake && settles && !is_pushable(world, other)) return;
        needs = is_movable(world, other) && may_meet(world, character, other);
    });
    return needs;
}

/// The plan of a character that the controller passed over.
void plan_rest(const WorldState& world, CharacterState& character) {
    Coupling& plan = character.coupling;
    const Vec3 gravity = gravity_of(world, character);
    const auto tick = static_cast<float>(world.tick_length());
    plan.standing = character.grounded && world.simulates(character.ground) && world.simulates(character.carrier);
    character.grounded = plan.standing;
    plan.velocity = narrow(world.bodies[character.body].velocity);
    plan.acceleration = gravity;
    if (!plan.standing) return;
    plan.normal = character.ground_normal;
    plan.acceleration = plan.normal * -length(gravity);
    plan.friction = friction_for(braking_in_step(character, length(gravity), tick), length(gravity), tick);
}

/// Gives a movable carrier the reaction to steering and jumping, and turns the load on a slope into a plain weight.
void load_carrier(WorldState& world, const CharacterState& character) {
    const Coupling& plan = character.coupling;
    if (!(plan.standing || plan.riding) || !world.bodies[character.carrier.slot].is_dynamic()) return;
    const Index slot = character.carrier.slot;
    const Vec3 up = up_of(world, character);
    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 jump = up * dot(plan.effort, up);
    const float weight = length(plan.acceleration);
    Vec3 steering = (plan.effort - jump) / tick;
    if (const std::optional<float> grip = safe_grip_on(world, slot, up))
        steering = limit_length(steering, *grip * weight);
    const Vec3 slope = plan.standing ? (plan.normal - up) * weight : Vec3{};

    if (!world.activity[slot].awake() || length(plan.effort) > calm_speed) wake(world, slot);
    Body& carrier = world.bodies[slot];
    const Vec3 force =
        (slope - steering - jump / tick) * std::min(character.settings.mass, max_mass_ratio * carrier.mass);
    carrier.force += force;
    carrier.torque += cross(narrow(plan.start - carrier.center) + character.ground_point, force);
}

void couple(WorldState& world, CharacterState& character) {
    Body& body = world.bodies[character.body];
    Coupling& plan = character.coupling;
    if (!plan.planned) plan_rest(world, character);
    plan.active = true;
    plan.start = body.center, plan.planned_velocity = body.velocity;
    plan.rotation = body.rotation, plan.spin = std::exchange(body.spin, {});
    plan.linear_damping = std::exchange(body.linear_damping, 0);
    wake(world, character.body);
    for_contacts_of(world, character.body, [&](Index index, Index other) {
        world.contacts[index].joined = are_joined(world, character.body, other);
        mark_stale(world, index);
    });
    load_carrier(world, character);

    set_dynamic(world, character.body, character.settings.mass);
    body.center += widen(plan.depenetration);
    body.velocity = widen(plan.velocity);
    const bool has_footing =
        !plan.standing || find_contact(world, {character.body, character.carrier.slot}) != no_index;
    // The plan has the fields already.
    const Vec3 pushed = std::exchange(body.force, {});
    const Vec3 acceleration = has_footing ? plan.acceleration : Vec3{};
    body.force = pushed + (acceleration - mean_acceleration(world, character.body, world.tick_length())) * body.mass;
}

/// Where the solver took a character, and how that differs from what it would have done with nothing in the way.
struct Solved {
    DVec3 center;
    Vec3 velocity;
    Vec3 deviation;
    bool felt = false;  ///< Something other than its feet acted on it.
};

Solved read_solved(const WorldState& world, const CharacterState& character) {
    const Body& body = world.bodies[character.body];
    const Coupling& plan = character.coupling;
    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 fall = plan.standing ? Vec3{} : plan.acceleration * tick, velocity = narrow(body.velocity);
    const Vec3 deviation = narrow(body.center - plan.start) - plan.depenetration - (plan.velocity + fall / 2) * tick;
    // Substeps fall a little farther than a parabola does, and feet sag.
    const Vec3 normal = plan.standing ? plan.normal : normalized(fall, {});
    const auto size_of = [&](Vec3 v) {
        return length(v - normal * (plan.standing ? std::min(dot(v, normal), 0.0F) : 0));
    };
    const float substep_error = length(fall) * tick / static_cast<float>(world.min_substeps());
    const bool felt =
        size_of(velocity - plan.velocity - fall) > min_felt_acceleration * tick + 1e-5F * length(velocity) ||
        size_of(deviation) > min_felt_shift + substep_error;
    return {body.center, velocity, deviation, felt};
}

/// Takes a character from the end of its planned move to where the solver has it, and gives it the solver's velocity.
void follow_solver(WorldState& world, CharacterState& character, const Solved& solved) {
    const Coupling& plan = character.coupling;
    const Body& body = world.bodies[character.body];
    const Vec3 up = up_of(world, character);
    const bool on_movable = character.grounded && is_movable(world, character.carrier.slot);
    const auto rises_from = [&](const GroundContact& ground, Index carrier) {
        const Vec3 relative = solved.velocity - ground_velocity_at(world, character, ground, carrier);
        return dot(relative, plan.standing ? plan.normal : up) > (on_movable ? dynamic_lift_off_speed : lift_off_speed);
    };
    const bool stays = plan.standing && !rises_from(ground_of(character), character.carrier.slot) &&
                       (on_movable || dot(solved.deviation, plan.normal) < 2 * touch_distance);

    Vec3 shift = narrow(solved.center - body.center);
    if (world.flat()) shift.z = 0;
    const Vec3 vertical = up * dot(shift, up);
    const float radius = world.shape(character.body).parts[0].radius, step_height = character.settings.step_height;
    const float margin = step_height + CharacterQueries::look_distance(radius, step_height);
    std::optional<GroundContact> ground;
    FixedVector<Touch, 8> touches;
    move_after_solve(world, character, shift * 2, margin, [&](CharacterMover& mover, const CharacterQueries& queries) {
        if (stays) {
            mover.ground = ground_of(character);
            if (on_movable) mover.ride(vertical);
            mover.walk(shift - vertical);
            if (on_movable) mover.depenetrate();
        } else {
            mover.fly(shift);
            if (!mover.ground && character.grounded) mover.ground = queries.ground_contact(mover.at, {});
        }
        ground = mover.ground, touches = mover.touches;
        if (ground) ground->point -= mover.at;
    });

    if (ground && (stays || !rises_from(*ground, ground->body))) {
        set_ground(world, character, *ground);
        character.drift = ground_velocity_at(world, character, *ground, character.carrier.slot);
    } else {
        character.grounded = false;
        character.drift += up * dot(solved.velocity - character.drift, up);
    }
    const Vec3 relative = solved.velocity + plan.gain - character.drift;
    character.slide = limit_length(relative - up * dot(relative, up) - character.stride, world.settings.max_speed);
    for (const Touch& touch : touches) {
        const Vec3 wall_velocity = narrow(world.bodies[touch.body].velocity) - character.drift;
        stop_at_wall(character, touch.wall, dot(wall_velocity, touch.wall));
    }
    character.resting = false;
}

void settle_if_calm(WorldState& world, CharacterState& character) {
    Body& body = world.bodies[character.body];
    bool calm = character.wanted == Vec3{} && length(body.velocity) < calm_speed, hangs = false;
    for_joints_holding(world, character.body, [&](Index joint, Index) {
        calm = calm && !is_driven(world.joints[joint].constraint);
        hangs = !character.grounded;
    });
    character.calm_time = calm ? character.calm_time + static_cast<float>(world.tick_length()) : 0;
    if (character.calm_time < time_to_calm) return;
    body.velocity = {}, body.spin = {};
    if (hangs && character.pressed) character.resting = true, character.drift = character.slide = {};
}

void finish_coupling(WorldState& world, CharacterState& character, Paths& paths) {
    Body& body = world.bodies[character.body];
    const Coupling& plan = character.coupling;
    const Solved solved = read_solved(world, character);
    body.center = plan.start, body.velocity = plan.planned_velocity;
    body.rotation = plan.rotation, body.spin = plan.spin;
    glide(body, world.tick_length());

    character.pressed = solved.felt;
    const bool carried = character.grounded && world.bodies[character.carrier.slot].is_dynamic();
    if (solved.felt || plan.bumped || carried) {
        run_between_passes(world, character.body, no_index, work_of::character,
                           [&] { follow_solver(world, character, solved); });
    }
    character.own_velocity = character.stride + character.slide;
    retrace(world, character.body, {plan.start, plan.rotation}, paths);
    settle_if_calm(world, character);
}

}  // namespace

float friction_for(float braking, float gravity, float tick) {
    return gravity > 0 ? std::min<float>(braking / (gravity * tick), limits::max_friction) : 0;
}

void couple_characters(WorldState& world) {
    thread_local std::vector<Index> waiting;
    const auto consider = [&](CharacterState& character) {
        const Body& body = world.bodies[character.body];
        if (!character.settings.pushable || !body.enabled || body.is_dynamic()) return;
        if (character.coupling.ride_begun || !needs_solver(world, character)) return;
        couple(world, character);
        waiting.push_back(character.body);
    };
    const auto spread_to = [&](Index, Index other) {
        if (other != no_index && is_pushable(world, other)) consider(*find_character(world, other));
    };
    for (CharacterState& character : world.characters) {
        consider(character);
        while (!waiting.empty()) {
            const Index slot = waiting.back();
            waiting.pop_back();
            for_contacts_of(world, slot, spread_to);
            for_joints_holding(world, slot, spread_to);
        }
    }
}

void uncouple_characters(WorldState& world) {
    for (const CharacterState& character : world.characters) {
        if (!character.coupling.active) continue;
        set_dynamic(world, character.body, 0);
        Body& body = world.bodies[character.body];
        body.linear_damping = character.coupling.linear_damping;
        body.supports = {}, body.leans = false;
    }
}

void finish_couplings(WorldState& world, Paths& paths) {
    for (CharacterState& character : world.characters) {
        if (!character.settings.pushable) continue;
        if (character.coupling.active) {
            finish_coupling(world, character, paths);
            // The next step must drop the manifolds that have no dynamic body, unless it couples the character again.
            for_contacts_of(world, character.body, [&](Index index, Index other) {
                if (!world.bodies[other].is_dynamic()) mark_stale(world, index);
            });
        } else {
            character.pressed = false, character.calm_time = 0;
        }
        character.coupling = {};
    }
}

}  // namespace tumble::physics
