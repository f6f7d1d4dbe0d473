#include "server/physics/validation.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/character/validation.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/dynamics/fields.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

void check_state(Checks& checks, const WorldState& world, Motion motion, const BodyEdit& state) {
    const DVec3 velocity = state.velocity.value_or(DVec3{});
    const Vec3 spin = state.angular_velocity.value_or(Vec3{});
    checks.vector("position", state.position.value_or(DVec3{}), limits::max_position)
        .rotation("rotation", state.rotation.value_or(Quat{}))
        .vector("velocity", velocity, limits::max_speed)
        .vector("angular_velocity", spin, limits::max_spin);
    if (motion != Motion::Static) {
        checks.that(!state.position || in_bounds(world, *state.position), "position",
                    "must be inside the world's bounds");
        return;
    }
    constexpr std::string_view problem = "must be zero for a static body; a kinematic one can move";
    checks.that(velocity == DVec3{}, "velocity", problem).that(spin == Vec3{}, "angular_velocity", problem);
}

void check_mass_properties(Checks& checks, const BodyDef& def) {
    constexpr std::string_view problem = "is only for a solid shape, not a plane, a mesh or a height field";
    checks.that(!def.center_of_mass || def.shape->has_mass(), "center_of_mass", problem)
        .that(!def.inertia || def.shape->has_mass(), "inertia", problem)
        .that(!def.center_of_mass || !def.character, "center_of_mass", "must be left out for a character")
        .vector("center_of_mass", def.center_of_mass.value_or(Vec3{}), limits::max_size);
    if (!def.inertia || checks.failed()) return;
    // Far from what its mass and size give, a body's moments would overflow the solver's floats.
    const double natural = mass_of(def) * def.shape->outer_radius * def.shape->outer_radius;
    for (int axis = 0; axis < 3; ++axis) {
        checks.range("inertia", (*def.inertia)[axis], natural > 0 ? 1e-6 * natural : 1e-30,
                     natural > 0 ? 1e6 * natural : 1e30);
    }
}

Checks check_dynamic(const WorldState& world, BodyId body) {
    Checks checks = check_exists(world, body);
    if (!checks.failed()) checks.that(world.bodies[body.slot].is_dynamic(), "body", "must be dynamic to be pushed");
    return checks;
}

}  // namespace

Checks check_settings(const WorldSettings& settings) {
    return Checks()
        .range("tick_rate", settings.tick_rate, limits::min_tick_rate, limits::max_tick_rate)
        .vector("gravity", settings.gravity, limits::max_acceleration)
        .range("bounce_threshold", settings.bounce_threshold, 0, limits::max_speed)
        .range("max_speed", settings.max_speed, 0.001, limits::max_speed)
        .that(settings.dimensions == 2 || settings.dimensions == 3, "dimensions", "must be 2 or 3")
        .vector("bounds.min", settings.bounds_min, limits::max_position)
        .vector("bounds.max", settings.bounds_max, limits::max_position)
        .that(min_component(settings.bounds_max - settings.bounds_min) > 0, "bounds.max",
              "must be above bounds.min on every axis");
}

Checks check_body(const WorldState& world, const BodyDef& def) {
    Checks checks;
    if (checks.that(def.shape != nullptr, "shape", "is missing").failed()) return checks;
    const Shape& shape = *def.shape;
    const Motion motion = motion_of(def);
    checks
        .that(!shape.only_static || motion == Motion::Static, "motion", "must be static for a plane or a height field")
        .that(shape.has_mass() || motion != Motion::Dynamic, "motion", "must be static or kinematic for a mesh")
        .that(!shape.needs_2d || world.flat(), "shape.points",
              "must enclose a volume, unless the world's dimensions are 2")
        .that(!def.mass || !def.density, "mass", "cannot be given together with density")
        .range("mass", def.mass.value_or(1), limits::min_mass, limits::max_mass)
        .range("density", def.density.value_or(1), 1e-6, 1e9)
        .range("friction", def.friction, 0, limits::max_friction)
        .range("restitution", def.restitution, 0, limits::max_restitution)
        .range("linear_damping", def.linear_damping, 0, limits::max_damping)
        .range("angular_damping", def.angular_damping, 0, limits::max_damping)
        .range("gravity_scale", def.gravity_scale, -limits::max_gravity_scale, limits::max_gravity_scale)
        .range("rolling_resistance", def.rolling_resistance, 0, limits::max_rolling_resistance)
        .vector("surface_velocity", def.surface_velocity, limits::max_character_speed)
        .direction("one_way", def.one_way == Vec3{} ? Vec3{0, 1, 0} : def.one_way);
    if (motion == Motion::Dynamic) checks.range("mass", mass_of(def), limits::min_mass, limits::max_mass);
    check_mass_properties(checks, def);
    if (def.character) check_character(checks, def);
    if (def.vehicle) check_vehicle(checks, world, def);
    check_state(checks, world, motion, {def.position, def.rotation, def.velocity, def.angular_velocity});
    return checks;
}

Checks check_redefinition(const WorldState& world, BodyId body, const BodyDef& def) {
    Checks checks = check_exists(world, body);
    if (!checks.failed()) checks = check_body(world, def);
    if (checks.failed() || !def.character || !def.enabled) return checks;
    if (def.shape != base_of(world.shapes[body.slot]) || find_character(world, body.slot) == nullptr)
        check_fit(checks, world, body.slot, def);
    return checks;
}

Checks check_journey(const WorldState& world, BodyId body, const Pose& pose, std::uint32_t ticks) {
    Checks checks = check_exists(world, body);
    if (checks.failed()) return checks;
    checks.that(world.bodies[body.slot].motion == Motion::Kinematic, "body", "must be kinematic to be moved to a pose")
        .that(find_character(world, body.slot) == nullptr, "body", "must not be a character, which walks by a move")
        .that(ticks > 0, "ticks", "must be at least 1");
    check_state(checks, world, Motion::Kinematic, {pose.position, pose.rotation});
    return checks;
}

Checks check_edit(const WorldState& world, BodyId body, const BodyEdit& edit) {
    Checks checks = check_exists(world, body);
    if (!checks.failed()) check_state(checks, world, world.bodies[body.slot].motion, edit);
    return checks;
}

Checks check_exists(const WorldState& world, BodyId body, std::string_view field) {
    return Checks().that(world.contains(body), field, "is not in the world");
}

Checks check_impulse(const WorldState& world, BodyId body, Vec3 impulse, std::optional<DVec3> point) {
    const bool character = world.contains(body) && find_character(world, body.slot) != nullptr;
    return (character ? Checks() : check_dynamic(world, body))
        .vector("impulse", impulse, limits::max_force)
        .vector("point", point.value_or(DVec3{}), limits::max_position);
}

Checks check_push(const WorldState& world, BodyId body, std::string_view field, Vec3 amount, std::optional<DVec3> point,
                  std::uint32_t ticks) {
    return check_dynamic(world, body)
        .vector(field, amount, limits::max_force)
        .vector("point", point.value_or(DVec3{}), limits::max_position)
        .that(ticks > 0, "ticks", "must be at least 1");
}

Checks check_field(const WorldState& world, const Field& field, bool restored) {
    Checks checks;
    if (const auto* attractor = std::get_if<Attractor>(&field)) {
        checks.vector("position", attractor->position, limits::max_position)
            .range("strength", attractor->strength, -limits::max_force, limits::max_force);
    } else if (const auto* spring = std::get_if<Spring>(&field)) {
        const CharacterState* character =
            world.contains(spring->body) ? find_character(world, spring->body.slot) : nullptr;
        const bool exempt = restored || (character != nullptr && character->settings.pushable);
        checks = exempt ? check_exists(world, spring->body) : check_dynamic(world, spring->body);
        checks.vector("anchor", spring->anchor, limits::max_position)
            .range("stiffness", spring->stiffness, 0, limits::max_force)
            .range("damping", spring->damping, 0, limits::max_force);
    } else if (const auto* water = std::get_if<Water>(&field)) {
        checks.vector("min", water->min, limits::max_position)
            .vector("max", water->max, limits::max_position)
            .that(water->min.x < water->max.x && water->min.y < water->max.y &&
                      (world.flat() || water->min.z < water->max.z),
                  "max", "must be above min on every axis")
            .range("density", water->density, 1e-6, 1e6)
            .vector("flow", water->flow, limits::max_speed)
            .range("linear_drag", water->linear_drag, 0, limits::max_damping)
            .range("angular_drag", water->angular_drag, 0, limits::max_damping);
    } else {
        checks.range("coefficient", std::get<Drag>(field).coefficient, 0, limits::max_force);
    }
    const bool taken = std::visit([&](const auto& any) { return has_field(world, any.name); }, field);
    return checks.that(!taken, "name", "belongs to another field");
}

Checks check_explosion(const Explosion& explosion) {
    return Checks()
        .vector("position", explosion.position, limits::max_position)
        .range("radius", explosion.radius, limits::min_size, limits::max_position)
        .range("impulse", explosion.impulse, -limits::max_force, limits::max_force);
}

}  // namespace tumble::physics
