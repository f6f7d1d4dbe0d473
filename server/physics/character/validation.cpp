#include "server/physics/character/validation.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/definition.hpp"
#include "server/physics/limits.hpp"

namespace tumble::physics {

void check_character(Checks& checks, const BodyDef& def) {
    constexpr double min_pushable_mass = 0.001;  // kg
    const Character& settings = *def.character;
    checks.that(def.shape->is_convex() && def.shape->parts[0].is_round(), "shape", "must be a capsule for a character")
        .that(motion_of(def) == Motion::Kinematic, "motion", "must be kinematic for a character")
        .that(!def.trigger, "trigger", "must be false for a character")
        .range("character.step_height", settings.step_height, 0, limits::max_step_height)
        .range("character.max_slope", settings.max_slope, 0, limits::max_slope)
        .range("character.push_force", settings.push_force, 0, limits::max_push_force)
        .range("character.mass", settings.mass, settings.pushable ? min_pushable_mass : 0, limits::max_mass)
        .range("character.acceleration", settings.acceleration.value_or(0), 0, limits::max_acceleration)
        .range("character.braking", settings.braking.value_or(0), 0, limits::max_acceleration)
        .range("character.air_control", settings.air_control, 0, 1);
}

Checks check_move(const WorldState& world, BodyId body, Vec3 velocity, float jump_speed) {
    return check_exists(world, body)
        .that(find_character(world, body.slot) != nullptr, "body", "must be a character to be given a move")
        .vector("velocity", velocity, limits::max_character_speed)
        .range("jump", jump_speed, 0, limits::max_character_speed);
}

}  // namespace tumble::physics
