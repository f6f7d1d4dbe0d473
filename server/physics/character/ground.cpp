#include "server/physics/character/ground.hpp"

#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/steering.hpp"
#include "server/physics/dynamics/surfaces.hpp"

namespace tumble::physics {

Vec3 velocity_at(const Body& body, DVec3 point) {
    return narrow(body.velocity) + cross(body.spin, narrow(point - body.center));
}

Vec3 belt_velocity_at(const WorldState& world, const CharacterState& character, const GroundContact& ground) {
    if (world.bodies[ground.body].surface_velocity == Vec3{}) return {};
    Vec3 belt = surface_at(world, ground.body, world.bodies[character.body].center + widen(ground.point)).belt_velocity;
    belt -= ground.normal * dot(belt, ground.normal);
    return {belt.x, belt.y, world.flat() ? 0 : belt.z};
}

Vec3 ground_velocity_at(const WorldState& world, const CharacterState& character, const GroundContact& ground,
                        Index carrier) {
    return velocity_at(world.bodies[carrier], world.bodies[character.body].center + widen(ground.point)) +
           belt_velocity_at(world, character, ground);
}

void set_ground(const WorldState& world, CharacterState& character, const GroundContact& ground) {
    const Index carrier = carrier_under(world, character, ground.body);
    character.grounded = true;
    character.ground = world.id(ground.body), character.carrier = world.id(carrier != no_index ? carrier : ground.body);
    character.ground_point = ground.point, character.ground_normal = ground.normal;
}

void settle_on_ground(const WorldState& world, CharacterState& character) {
    // A character that leaves its ground faster than this has been thrown, m/s.
    constexpr float max_rise = 0.05F;
    const Character& settings = character.settings;
    const Convex capsule = world.placed(character.body, world.bodies[character.body].center).part(0);
    const Vec3 up = up_of(world, character);
    thread_local std::vector<Obstacle> obstacles;
    const float aside = CharacterQueries::look_distance(capsule.radius, settings.step_height);
    gather_solved_obstacles(world, character, grown(capsule.bounds(), aside), obstacles);
    const CharacterQueries queries(capsule, settings, up, world.flat(), obstacles);
    const std::optional<GroundContact> ground = queries.ground_contact({}, {});
    if (!ground) return;

    const bool skids = settings.pushable || has_inertia(settings, queries.level(character.wanted));
    const bool on_belt = world.bodies[ground->body].surface_velocity != Vec3{};
    if (!skids && !on_belt && settings.air_control > 0 && character.slide == Vec3{}) return;
    const Vec3 velocity = ground_velocity_at(world, character, *ground, ground->body);
    if (dot(character.drift - velocity, up) > max_rise) return;
    set_ground(world, character, *ground);
    if (skids) character.slide += queries.level(character.drift - velocity);
    character.own_velocity = character.stride + character.slide + up * dot(character.drift - velocity, up);
    character.drift = velocity;
}

float lift_over(const Convex& capsule, Vec3 point, Vec3 up) {
    const Vec3 offset = capsule.support(-up) - point;
    const float height = dot(offset, up),
                squared = capsule.radius * capsule.radius - length_squared(offset - up * height);
    return squared > 0 ? std::max(std::sqrt(squared) - height, 0.0F) : 0;
}

}  // namespace tumble::physics
