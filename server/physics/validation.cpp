#include "server/physics/validation.hpp"

#include <numbers>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/limits.hpp"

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

void check_character(Checks& checks, const BodyDef& def) {
    const Character& settings = *def.character;
    checks.that(def.shape->is_convex() && def.shape->parts[0].is_round(), "shape", "must be a capsule for a character")
        .that(motion_of(def) == Motion::Kinematic, "motion", "must be kinematic for a character")
        .that(!def.trigger, "trigger", "must be false for a character")
        .range("character.step_height", settings.step_height, 0, limits::max_step_height)
        .range("character.max_slope", settings.max_slope, 0, limits::max_slope)
        .range("character.push_force", settings.push_force, 0, limits::max_push_force)
        .range("character.mass", settings.mass, 0, limits::max_mass);
}

Checks check_dynamic(const WorldState& world, BodyId body) {
    Checks checks = check_exists(world, body);
    if (!checks.failed()) checks.that(world.bodies[body.slot].is_dynamic(), "body", "must be dynamic to be pushed");
    return checks;
}

struct JointChecker {
    Checks& checks;

    void operator()(const FixedJoint& joint) const { check_anchor("anchor", joint.anchor); }

    void operator()(const BallJoint& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.direction("axis", joint.axis.value_or(Vec3{1, 0, 0}))
            .range("cone", joint.cone.value_or(0), 0, std::numbers::pi);
        check_limits("twist", joint.twist, -std::numbers::pi, std::numbers::pi);
    }

    void operator()(const DistanceJoint& joint) const {
        check_anchor("anchor_a", joint.anchor_a);
        check_anchor("anchor_b", joint.anchor_b);
        check_limits("limits", joint.limits, 0, limits::max_position);
        const JointSpring spring = joint.spring.value_or(JointSpring{});
        checks.range("spring.stiffness", spring.stiffness, 0, limits::max_force)
            .range("spring.damping", spring.damping, 0, limits::max_force)
            .range("spring.rest_length", spring.rest_length.value_or(0), 0, limits::max_position);
    }

    /// A hinge or a slider.
    void operator()(const auto& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.direction("axis", joint.axis);
        check_limits("limits", joint.limits, -limits::max_position, limits::max_position);
        check_drive(joint.motor.value_or(Motor{}));
    }

    void check_anchor(std::string_view field, DVec3 anchor) const {
        checks.vector(field, anchor, limits::max_position);
    }

    void check_limits(std::string_view field, std::optional<Range> limits, double lowest, double highest) const {
        if (!limits) return;
        checks.range(field, limits->low, lowest, highest)
            .range(field, limits->high, lowest, highest)
            .that(limits->low <= limits->high, field, "must be [low, high], in that order");
    }

    void check_drive(Motor motor) const {
        checks.range("motor.speed", motor.speed, -limits::max_spin, limits::max_spin)
            .range("motor.max_force", motor.max_force, 0, limits::max_force);
    }
};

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
        .range("gravity_scale", def.gravity_scale, -limits::max_gravity_scale, limits::max_gravity_scale);
    if (motion == Motion::Dynamic) checks.range("mass", mass_of(def), limits::min_mass, limits::max_mass);
    if (def.character) check_character(checks, def);
    check_state(checks, world, motion, {def.position, def.rotation, def.velocity, def.angular_velocity});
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

Checks check_push(const WorldState& world, BodyId body, std::string_view field, Vec3 amount, std::optional<DVec3> point,
                  std::uint32_t ticks) {
    return check_dynamic(world, body)
        .vector(field, amount, limits::max_force)
        .vector("point", point.value_or(DVec3{}), limits::max_position)
        .that(ticks > 0, "ticks", "must be at least 1");
}

Checks check_joint(const WorldState& world, const JointDef& def) {
    Checks checks = check_exists(world, def.a, "a");
    if (!checks.failed() && def.b) checks = check_exists(world, *def.b, "b");
    if (checks.failed()) return checks;
    const bool moves = world.bodies[def.a.slot].is_dynamic() || (def.b && world.bodies[def.b->slot].is_dynamic());
    checks.that(def.b != def.a, "b", "must be another body than a")
        .that(moves, "a", "must be dynamic, unless b is")
        .range("break_force", def.break_force.value_or(0), 0, limits::max_force);
    std::visit(JointChecker{checks}, def.type);
    return checks;
}

Checks check_exists(const WorldState& world, JointId joint) {
    return Checks().that(world.contains(joint), "joint", "is not in the world");
}

Checks check_motor(const WorldState& world, JointId joint, Motor motor) {
    Checks checks = check_exists(world, joint);
    if (checks.failed()) return checks;
    const JointForm form = world.joints[joint.slot].constraint.form;
    checks.that(form == JointForm::Hinge || form == JointForm::Slider, "joint", "must be a hinge or a slider");
    JointChecker{checks}.check_drive(motor);
    return checks;
}

Checks check_move(const WorldState& world, BodyId body, Vec3 velocity, float jump_speed) {
    return check_exists(world, body)
        .that(find_character(world, body.slot) != nullptr, "body", "must be a character to be given a move")
        .vector("velocity", velocity, limits::max_character_speed)
        .range("jump", jump_speed, 0, limits::max_character_speed);
}

Checks check_field(const WorldState& world, const Field& field) {
    if (const auto* attractor = std::get_if<Attractor>(&field)) {
        return Checks()
            .vector("position", attractor->position, limits::max_position)
            .range("strength", attractor->strength, -limits::max_force, limits::max_force);
    }
    if (const auto* spring = std::get_if<Spring>(&field)) {
        return check_dynamic(world, spring->body)
            .vector("anchor", spring->anchor, limits::max_position)
            .range("stiffness", spring->stiffness, 0, limits::max_force)
            .range("damping", spring->damping, 0, limits::max_force);
    }
    return Checks().range("coefficient", std::get<Drag>(field).coefficient, 0, limits::max_force);
}

}  // namespace tumble::physics
