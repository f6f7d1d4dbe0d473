#include "server/physics/dynamics/definition.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

std::uint8_t bits_of(std::array<bool, 3> axes) { return (axes[0] ? 1 : 0) | (axes[1] ? 2 : 0) | (axes[2] ? 4 : 0); }
std::array<bool, 3> axes_of(unsigned bits) { return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}; }

}  // namespace

Motion motion_of(const BodyDef& def) {
    if (def.character) return def.motion.value_or(Motion::Kinematic);
    return def.motion.value_or(def.shape->has_mass() ? Motion::Dynamic : Motion::Static);
}

double mass_of(const BodyDef& def) {
    if (motion_of(def) != Motion::Dynamic) return 0;
    return def.mass ? *def.mass : (def.density ? *def.density : default_density) * def.shape->volume;
}

ShapeRef shape_of(const BodyDef& def) {
    return with_mass_properties(def.shape, def.center_of_mass, def.inertia, static_cast<float>(mass_of(def)));
}

BodyDef definition_of(const WorldState& world, Index slot) {
    const Body& body = world.bodies[slot];
    const Shape& shape = world.shape(slot);
    const CharacterState* character = find_character(world, slot);
    return {.shape = base_of(world.shapes[slot]),
            .motion = body.motion,
            .position = origin_of(body, shape),
            .rotation = body.rotation,
            .velocity = body.velocity,
            .angular_velocity = body.spin,
            .mass = body.is_dynamic() ? std::optional(body.mass) : std::nullopt,
            .friction = body.friction,
            .restitution = body.restitution,
            .linear_damping = body.linear_damping,
            .angular_damping = body.angular_damping,
            .gravity_scale = body.gravity_scale,
            .trigger = body.trigger,
            .layer = body.layer,
            .mask = body.mask,
            .bullet = body.bullet,
            .character = character != nullptr ? std::optional(character->settings) : std::nullopt,
            .enabled = body.enabled,
            .lock_position = axes_of(body.position_locks),
            .lock_rotation = axes_of(body.rotation_locks),
            .center_of_mass = shape.chosen_center,
            .inertia = shape.chosen_inertia,
            .rolling_resistance = body.rolling_resistance,
            .surface_velocity = body.surface_velocity,
            .one_way = body.one_way,
            .group = body.group,
            .vehicle = settings_of_vehicle(world, slot)};
}

DVec3 origin_of(const Body& body, const Shape& shape) {
    return shape.center == Vec3{} ? body.center : body.center - rotate(body.rotation, widen(shape.center));
}

void set_properties(WorldState& world, Index slot, const BodyDef& def) {
    Body& body = world.bodies[slot];
    const ShapeRef& shape = world.shapes[slot];
    const bool same_shape = shape != nullptr && base_of(shape) == def.shape &&
                            shape->chosen_center == def.center_of_mass && shape->chosen_inertia == def.inertia &&
                            body.mass == static_cast<float>(mass_of(def));
    if (!same_shape) world.shapes[slot] = shape_of(def);
    body.motion = motion_of(def), body.mass = static_cast<float>(mass_of(def));
    body.layer = def.layer, body.mask = def.mask, body.group = def.group;
    body.trigger = def.trigger, body.bullet = def.bullet && body.motion != Motion::Static;
    body.friction = def.friction, body.restitution = def.restitution;
    body.linear_damping = def.linear_damping, body.angular_damping = def.angular_damping;
    body.gravity_scale = def.gravity_scale;
    body.position_locks = bits_of(def.lock_position), body.rotation_locks = bits_of(def.lock_rotation);
    body.rolling_resistance = def.rolling_resistance, body.surface_velocity = def.surface_velocity;
    body.one_way = def.one_way;
    body.special_surface = def.rolling_resistance > 0 || def.surface_velocity != Vec3{} || def.one_way != Vec3{} ||
                           !def.shape->materials.empty();
}

}  // namespace tumble::physics
