#include "server/sim/convert.hpp"

#include "protocol/message/descriptions.hpp"

namespace tumble {
namespace {

template <class A, class B>
constexpr bool same_number(A a, B b) {
    return static_cast<int>(a) == static_cast<int>(b);
}

static_assert(same_number(Motion::Static, physics::Motion::Static) &&
              same_number(Motion::Kinematic, physics::Motion::Kinematic));
static_assert(same_number(EventKind::ContactEnd, physics::EventKind::ContactEnd) &&
              same_number(EventKind::TriggerEnter, physics::EventKind::TriggerEnter) &&
              same_number(EventKind::TriggerExit, physics::EventKind::TriggerExit) &&
              same_number(EventKind::JointBreak, physics::EventKind::JointBreak) &&
              same_number(EventKind::OutOfBounds, physics::EventKind::OutOfBounds));
static_assert(same_number(Integrator::SemiImplicitEuler, physics::Integrator::SemiImplicitEuler) &&
              same_number(Integrator::Verlet, physics::Integrator::Verlet) &&
              same_number(Integrator::Rk4, physics::Integrator::Rk4));
static_assert(same_number(BroadPhase::Quadtree, physics::BroadPhase::Quadtree));

/// Whether a key of BodyDef outlives the spawn, so that a checkpoint and a predicting client can recreate the body.
constexpr bool is_remembered(std::string_view key) {
    // These are in the body's state or in BodyInfo.
    constexpr auto elsewhere = reflect::choices("position", "rotation", "velocity", "angular_velocity", "name", "shape",
                                                "motion", "trigger", "global", "tag", "data", "visual");
    return reflect::has_field<BodyTraits>(key) || std::ranges::count(elsewhere, key) > 0;
}

static_assert(std::ranges::all_of(reflect::field_names<BodyDef>, is_remembered),
              "add the new key of BodyDef to BodyTraits too, in protocol/schema/body.fbs");

std::vector<physics::Vec3> to_points(const SharedList<Point>& points) {
    std::vector<physics::Vec3> out;
    out.reserve(points.size());
    for (const auto& [x, y, z] : points) out.push_back({x, y, z});
    return out;
}

physics::Plane shape_def(const Plane& plane) { return {to_physics(plane.normal), to_physics(plane.d)}; }
physics::Sphere shape_def(const Sphere& sphere) { return {to_physics(sphere.radius)}; }
physics::Box shape_def(const Box& box) { return {to_physics(box.half_extents)}; }

physics::Capsule shape_def(const Capsule& capsule) {
    return {to_physics(capsule.start), to_physics(capsule.end), to_physics(capsule.radius)};
}

physics::Aabb shape_def(const Aabb& box) { return {to_physics(box.half_extents)}; }
physics::Cylinder shape_def(const Cylinder& cylinder) {
    return {to_physics(cylinder.radius), to_physics(cylinder.half_height)};
}
physics::Hull shape_def(const Hull& hull) { return {to_points(hull.points)}; }

physics::Mesh shape_def(const Mesh& mesh) {
    physics::Mesh out{to_points(mesh.vertices), mesh.triangles.items(), {}, mesh.triangle_materials.items()};
    for (const Material& material : mesh.materials)
        out.materials.push_back({to_physics(material.friction), to_physics(material.restitution)});
    return out;
}

physics::HeightField shape_def(const HeightField& field) {
    return {field.heights.items(), to_physics(field.cell_size)};
}

physics::Compound shape_def(const Compound& compound) {
    physics::Compound out;
    for (const CompoundChild& child : compound.children) {
        out.children.push_back({to_physics(child.shape), to_physics(child.position), to_physics(child.rotation),
                                to_physics(child.friction), to_physics(child.restitution)});
    }
    return out;
}

}  // namespace

std::optional<physics::DVec3> to_dvec3(const std::optional<Vec3>& v) {
    if (!v) return {};
    return to_dvec3(*v);
}

physics::WorldSettings to_physics(const WorldSettings& settings) {
    physics::WorldSettings out{.tick_rate = settings.tick_rate,
                               .gravity = to_dvec3(settings.gravity),
                               .sleep = settings.sleep,
                               .bounce_threshold = to_physics(settings.bounce_threshold),
                               .max_speed = to_physics(settings.max_speed),
                               .dimensions = static_cast<int>(settings.dimensions),
                               .integrator = static_cast<physics::Integrator>(settings.integrator),
                               .broad_phase = static_cast<physics::BroadPhase>(settings.broad_phase)};
    if (settings.bounds) {
        out.bounds_min = to_dvec3(settings.bounds->min);
        out.bounds_max = to_dvec3(settings.bounds->max);
    }
    return out;
}

physics::Field to_physics(const Field& field, BodyId body) {
    if (const auto* drag = std::get_if<Drag>(&field)) return physics::Drag{drag->coefficient, drag->name};
    if (const auto* water = std::get_if<Water>(&field)) {
        return physics::Water{to_dvec3(water->min), to_dvec3(water->max), water->density, to_dvec3(water->flow),
                              water->linear_drag,   water->angular_drag,  water->name};
    }
    if (const auto* pull = std::get_if<Attractor>(&field))
        return physics::Attractor{to_dvec3(pull->position), pull->strength, pull->name};
    const auto& spring = std::get<Spring>(field);
    return physics::Spring{to_physics(body), to_dvec3(spring.anchor), spring.stiffness, spring.damping, spring.name};
}

Field from_physics(const physics::Field& field) {
    if (const auto* drag = std::get_if<physics::Drag>(&field)) return Drag{drag->coefficient, drag->name};
    if (const auto* water = std::get_if<physics::Water>(&field)) {
        return Water{to_vector(water->min), to_vector(water->max), water->density, to_vector(water->flow),
                     water->linear_drag,    water->angular_drag,   water->name};
    }
    if (const auto* pull = std::get_if<physics::Attractor>(&field))
        return Attractor{to_vector(pull->position), pull->strength, pull->name};
    const auto& spring = std::get<physics::Spring>(field);
    return Spring{from_physics(spring.body), to_vector(spring.anchor), spring.stiffness, spring.damping, spring.name};
}

physics::ShapeDef to_physics(const Shape& shape) {
    return std::visit([](const auto& member) { return physics::ShapeDef(shape_def(member)); }, shape);
}

physics::BodyDef to_physics(const BodyDef& def, physics::ShapeRef shape) {
    physics::BodyDef out{.shape = std::move(shape),
                         .position = to_dvec3(def.position),
                         .rotation = to_physics(def.rotation),
                         .velocity = to_dvec3(def.velocity),
                         .angular_velocity = to_physics(def.angular_velocity),
                         .friction = to_physics(def.friction),
                         .restitution = to_physics(def.restitution),
                         .linear_damping = to_physics(def.linear_damping),
                         .angular_damping = to_physics(def.angular_damping),
                         .gravity_scale = to_physics(def.gravity_scale),
                         .trigger = def.trigger,
                         .layer = def.layer,
                         .mask = def.mask,
                         .bullet = def.bullet,
                         .enabled = def.enabled,
                         .lock_position = def.lock_position,
                         .lock_rotation = def.lock_rotation,
                         .center_of_mass = to_physics(def.center_of_mass),
                         .inertia = to_physics(def.inertia),
                         .rolling_resistance = to_physics(def.rolling_resistance),
                         .surface_velocity = to_physics(def.surface_velocity),
                         .one_way = to_physics(def.one_way),
                         .group = def.group,
                         .vehicle = to_physics(def.vehicle)};
    if (def.motion) out.motion = static_cast<physics::Motion>(*def.motion);
    out.mass = to_physics(def.mass);
    out.density = to_physics(def.density);
    if (const auto& character = def.character) {
        out.character = {to_physics(character->step_height),
                         to_physics(character->max_slope),
                         to_physics(character->push_force),
                         to_physics(character->mass),
                         to_physics(character->acceleration),
                         to_physics(character->braking),
                         to_physics(character->air_control),
                         character->grip,
                         character->pushable,
                         character->contact_events};
    }
    return out;
}

physics::BodyEdit to_physics(const Set& set) {
    return {to_dvec3(set.position), to_physics(set.rotation), to_dvec3(set.velocity), to_physics(set.angular_velocity),
            set.enabled};
}

physics::BodyState to_physics(const BodyState& state) {
    return {to_dvec3(state.position),
            to_physics(state.rotation),
            to_dvec3(state.velocity),
            to_physics(state.angular_velocity),
            state.asleep,
            state.grounded};
}

std::optional<BodyTraits> traits_of(const BodyDef& def) {
    BodyTraits traits;
    reflect::copy_fields<BodyTraits>(def, traits);
    return traits == BodyTraits{} ? std::nullopt : std::optional(traits);
}

BodyDef def_of(const BodyInfo& info, const BodyState& state) {
    BodyDef def{.name = info.name,
                .shape = info.shape,
                .motion = info.motion,
                .position = state.position,
                .rotation = state.rotation,
                .velocity = state.velocity,
                .angular_velocity = state.angular_velocity,
                .trigger = info.trigger,
                .global = info.global,
                .visual = info.visual};
    if (info.traits) reflect::copy_fields<BodyTraits>(*info.traits, def);
    if (info.motion == Motion::Dynamic) def.mass = info.mass, def.density.reset();
    if (!info.character) def.character.reset();
    return def;
}

Motion from_physics(physics::Motion motion) { return static_cast<Motion>(motion); }

BodyState from_physics(const physics::BodyState& state) {
    return {.position = to_vector(state.position),
            .rotation = from_physics(state.rotation),
            .velocity = to_vector(state.velocity),
            .angular_velocity = to_vector(state.angular_velocity),
            .asleep = state.asleep,
            .grounded = state.grounded,
            .ground = from_physics(state.ground),
            .ground_normal = to_vector(state.ground_normal)};
}

Event from_physics(const physics::Event& event, Tick tick) {
    return {.tick = tick,
            .kind = static_cast<EventKind>(event.kind),
            .a = from_physics(event.a),
            .b = from_physics(event.b),
            .point = to_vector(event.point),
            .normal = to_vector(event.normal),
            .speed = event.speed,
            .impulse = event.impulse,
            .joint = from_physics(event.joint)};
}

}  // namespace tumble
