#include "server/physics/character/obstacles.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// A move tests each obstacle many times.
constexpr Work obstacle_work = 1000;

float radius_of(const WorldState& world, const CharacterState& character) {
    return world.shape(character.body).parts[0].radius;
}

bool is_character(const WorldState& world, Index slot) {
    return world.bodies[slot].motion == Motion::Kinematic && find_character(world, slot) != nullptr;
}

/// Whether a body is dynamic and unjointed, with a mass under `mass` and a bounding radius under `size`.
bool is_free_and_under(const WorldState& world, Index slot, float mass, float size) {
    const Body& body = world.bodies[slot];
    return body.is_dynamic() && body.mass < mass && body.first_joint == no_index &&
           world.shape(slot).outer_radius < size;
}

bool is_debris(const WorldState& world, const CharacterState& character, Index slot) {
    return is_free_and_under(world, slot, character.settings.mass / 2, radius_of(world, character));
}

/// Whether a body has resisted the character's push. A lone ball never counts, so that it can be dribbled along a wall.
bool is_jammed(const WorldState& world, const CharacterState& character, Index slot) {
    const Vec3 velocity = narrow(world.bodies[slot].velocity) - character.drift;
    if (dot(velocity, character.wanted) > 0.25F * length_squared(character.wanted)) return false;
    const Shape& shape = world.shape(slot);
    bool pushed = false, climbable = !shape.is_convex() || shape.parts[0].core != Convex::Core::Point;
    for_contacts_of(world, slot, [&](Index contact, Index other) {
        pushed |= world.contacts[contact].touching && other == character.body;
        climbable |= world.contacts[contact].touching && world.bodies[other].is_dynamic();
    });
    return pushed && climbable;
}

Obstacle describe(const WorldState& world, const CharacterState& character, Index slot) {
    Obstacle obstacle{.body = slot, .dynamic = world.bodies[slot].is_dynamic()};
    const bool underfoot = character.grounded && character.ground.slot == slot;
    if (world.bodies[slot].one_way != Vec3{}) {
        obstacle.one_way = &world.bodies[slot];
        obstacle.solid_depth = underfoot ? radius_of(world, character) / 2 : one_way_depth;
    }
    // The solver keeps a pushable character out of the others.
    if (is_pushable(world, slot)) obstacle.pushable = true, obstacle.firm = false;
    if (!obstacle.dynamic) return obstacle;
    obstacle.firm = is_heavy_carrier(world, character, slot);
    obstacle.debris = is_debris(world, character, slot);
    obstacle.bears = !obstacle.debris || carrier_under(world, character, slot) != no_index;
    const bool light = is_free_and_under(world, slot, character.settings.mass, 2.5F * radius_of(world, character));
    obstacle.loose = light && !underfoot && !is_jammed(world, character, slot);
    return obstacle;
}

/// The part of a body's move that goes along with `passive`.
Vec3 shared_move(Vec3 move, Vec3 passive) {
    return passive * std::clamp(dot(move, passive) / std::max(length_squared(passive), 1e-20F), 0.0F, 1.0F);
}

/// The move to assume for a body that may stop at any time: none, except for the part that it shares with the
/// character's ride.
Vec3 cautious_move(const WorldState& world, const CharacterState& character, Vec3 passive, Index slot) {
    const Body& body = world.bodies[slot];
    const Vec3 move = narrow(body.velocity * world.tick_length());
    if (character.grounded) return shared_move(move, passive);
    // A character in the air must meet a rising floor before the solver does.
    const Vec3 up = up_of(world, character);
    float rise = body.is_dynamic() && !is_debris(world, character, slot) ? dot(move, up) : 0;
    if (world.id(slot) != character.carrier) rise = std::max(rise, 0.0F);
    return shared_move(move, passive - up * dot(passive, up)) + up * rise;
}

/// Two spheres with one centre have no normal between them, and each would take the other for its ground.
bool is_concentric_character(const WorldState& world, Index character, Index slot) {
    return world.bodies[slot].center == world.bodies[character].center && is_character(world, slot) &&
           world.shape(character).parts[0].core == Convex::Core::Point;
}

const std::vector<Index>& bodies_in(const WorldState& world, Index character, const Bounds& box) {
    thread_local std::vector<Index> near;
    near.clear();
    for (const Tree tree : {Tree::Static, Tree::Kinematic, Tree::Dynamic}) {
        world.tree(tree).query(moved(box, world.bodies[character].center), [&](Index slot) {
            if (slot != character && may_collide(world, character, slot) &&
                !is_concentric_character(world, character, slot))
                near.push_back(slot);
        });
    }
    std::ranges::sort(near);
    return near;
}

void add_pieces(const PlacedShape& shape, const Bounds& box, const Obstacle& whole, std::vector<Obstacle>& obstacles) {
    shape.for_pieces_in({box}, [&](const Convex& piece) {
        count_work(obstacle_work);
        Obstacle& obstacle = obstacles.emplace_back(whole);
        obstacle.piece = piece;
        obstacle.bounds = grown(piece.bounds(), touch_distance);
        if (piece.core == Convex::Core::Triangle) obstacle.planes = TrianglePlanes(piece);
    });
}

}  // namespace

Vec3 gravity_of(const WorldState& world, const CharacterState& character) {
    const Vec3 gravity = narrow(world.settings.gravity) * world.bodies[character.body].gravity_scale;
    return {gravity.x, gravity.y, world.flat() ? 0 : gravity.z};
}

Vec3 up_of(const WorldState& world, const CharacterState& character) {
    return normalized(Vec3{} - gravity_of(world, character));
}

Index carrier_under(const WorldState& world, const CharacterState& character, Index ground) {
    // Each piece of debris on the way is lower than the last, so the search ends.
    while (ground != no_index && is_debris(world, character, ground)) {
        const Vec3 up = up_of(world, character);
        Index below = no_index;
        float best_up_cosine = 0.1F;
        for_contacts_of(world, ground, [&](Index index, Index other) {
            const bool lower = dot(world.bodies[ground].center - world.bodies[other].center, widen(up)) > 0;
            if (is_character(world, other) || (!lower && is_debris(world, character, other))) return;
            const Contact& contact = world.contacts[index];
            for_manifolds_of(world, contact, [&](const Manifold& manifold) {
                const float up_cosine = dot(manifold.normal, contact.a == other ? up : -up);
                if (up_cosine > best_up_cosine) best_up_cosine = up_cosine, below = other;
            });
        });
        ground = below;
    }
    return ground;
}

bool is_heavy_carrier(const WorldState& world, const CharacterState& character, Index slot) {
    return world.id(slot) == character.carrier && world.bodies[slot].mass >= character.settings.mass;
}

Vec3 shift_at(const Body& body, const BodyPose& later, DVec3 point) {
    const DVec3 arm = point - body.center;
    const DVec3 turned_arm = body.spin == Vec3{} ? arm : rotate(later.rotation, unrotate(body.rotation, arm));
    return narrow(later.center - body.center + turned_arm - arm);
}

BodyPose expected_pose(const WorldState& world, const CharacterState& character, Vec3 passive, Index slot) {
    const Body& body = world.bodies[slot];
    if (!world.activity[slot].awake()) return {body.center, body.rotation};
    // Characters are updated in slot order, so the velocity of an earlier one is final.
    bool certain = body.is_dynamic() ? is_heavy_carrier(world, character, slot)
                                     : slot < character.body || !is_character(world, slot);
    // The solver may hold a pushable character back, so it is trusted only to come nearer.
    if (certain && is_pushable(world, slot)) {
        const DVec3 relative = body.velocity - widen(character.drift);
        certain = !character.settings.pushable && dot(relative, world.bodies[character.body].center - body.center) > 0;
    }
    if (!certain && (!character.grounded || world.id(slot) != character.carrier))
        return {body.center + widen(cautious_move(world, character, passive, slot)), body.rotation};
    const double tick = world.tick_length();
    return {body.center + body.velocity * tick, turned(body.rotation, body.spin * static_cast<float>(tick))};
}

void gather_obstacles(const WorldState& world, const CharacterState& character, Vec3 passive, Bounds box,
                      std::vector<Obstacle>& obstacles) {
    const DVec3 origin = world.bodies[character.body].center;
    const auto gather = [&] {
        float farthest_push = 0;
        obstacles.clear();
        for (const Index slot : bodies_in(world, character.body, box)) {
            const Body& body = world.bodies[slot];
            const BodyPose pose = expected_pose(world, character, passive, slot);
            Obstacle whole = describe(world, character, slot);
            if (world.activity[slot].awake()) {
                const bool is_carrier = world.id(slot) == character.carrier;
                const bool walks = !is_carrier && is_character(world, slot);
                const bool slides = pose.rotation == body.rotation;
                whole.shift = walks    ? cautious_move(world, character, passive, slot)
                              : slides ? narrow(pose.center - body.center)
                                       : shift_at(body, pose, origin);
                whole.moving = is_carrier || whole.shift != Vec3{};
                if (whole.firm && !walks) farthest_push = std::max(farthest_push, length(whole.shift - passive));
            }
            add_pieces({world.shape(slot), pose.center - origin, pose.rotation, world.flat()}, box, whole, obstacles);
        }
        return farthest_push;
    };
    // A fast body may have passed the character by the end of the step, and may push it out of the box.
    if (const float push = gather(); push > 0.25F * radius_of(world, character)) {
        box = grown(box, push);
        gather();
    }
}

void gather_solved_obstacles(const WorldState& world, const CharacterState& character, const Bounds& box,
                             std::vector<Obstacle>& obstacles) {
    obstacles.clear();
    for (const Index slot : bodies_in(world, character.body, box)) {
        const bool supports = character.grounded && (slot == character.ground.slot || slot == character.carrier.slot);
        if (character.coupling.active && !supports && is_movable(world, slot)) continue;
        Obstacle whole = describe(world, character, slot);
        // Another character may be on the same carrier, and not have followed it yet.
        if (is_character(world, slot)) whole.firm = false, whole.moving = true;
        whole.moving |= whole.dynamic;
        add_pieces(world.placed(slot, world.bodies[character.body].center), box, whole, obstacles);
    }
}

}  // namespace tumble::physics
