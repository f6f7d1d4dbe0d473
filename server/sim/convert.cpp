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
    // These are in the body's state or in BodyInfo, where a density becomes a mass.
    constexpr auto elsewhere = reflect::choices("position", "rotation", "velocity", "angular_velocity", "name", "shape",
                                                "motion", "mass", "density", "trigger", "global", "tag", "data");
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
physics::Mesh shape_def(const Mesh& mesh) { return {to_points(mesh.vertices), mesh.triangles.items()}; }
physics::HeightField shape_def(const HeightField& field) {
    return {field.heights.items(), to_physics(field.cell_size)};
}

physics::Compound shape_def(const Compound& compound) {
    physics::Compound out;
    for (const CompoundChild& child : compound.children) {
        out.children.push_back({to_physics(child.shape), to_physics(child.position), to_physics(child.rotation)});
    }
    return out;
}

std::optional<float> if_given(std::optional<double> value) {
    if (!value) return {};
    return to_physics(*value);
}

std::optional<physics::Range> if_given(const std::optional<Range>& range) {
    if (!range) return {};
    return physics::Range{to_physics(range->front()), to_physics(range->back())};
}

std::optional<physics::Motor> if_given(const std::optional<Motor>& motor) {
    if (!motor) return {};
    return physics::Motor{to_physics(motor->speed), to_physics(motor->max_force)};
}

physics::FixedJoint joint_type(const FixedJoint& joint) { return {to_place(joint.anchor)}; }

physics::BallJoint joint_type(const BallJoint& joint) {
    physics::BallJoint out{
        .anchor = to_place(joint.anchor), .cone = if_given(joint.cone), .twist = if_given(joint.twist)};
    if (joint.axis) out.axis = to_physics(*joint.axis);
    return out;
}

physics::HingeJoint joint_type(const HingeJoint& joint) {
    return {to_place(joint.anchor), to_physics(joint.axis), if_given(joint.limits), if_given(joint.motor)};
}

physics::SliderJoint joint_type(const SliderJoint& joint) {
    return {to_place(joint.anchor), to_physics(joint.axis), if_given(joint.limits), if_given(joint.motor)};
}

physics::DistanceJoint joint_type(const DistanceJoint& joint) {
    physics::DistanceJoint out{to_place(joint.anchor_a), to_place(joint.anchor_b), if_given(joint.limits)};
    if (const auto& spring = joint.spring) {
        out.spring = {to_physics(spring->stiffness), to_physics(spring->damping), if_given(spring->rest_length)};
    }
    return out;
}

}  // namespace

std::optional<physics::DVec3> to_place(const std::optional<Vec3>& v) {
    if (!v) return {};
    return to_place(*v);
}

physics::WorldSettings to_physics(const WorldSettings& settings) {
    physics::WorldSettings out{.tick_rate = settings.tick_rate,
                               .gravity = to_place(settings.gravity),
                               .sleep = settings.sleep,
                               .bounce_threshold = to_physics(settings.bounce_threshold),
                               .max_speed = to_physics(settings.max_speed),
                               .dimensions = static_cast<int>(settings.dimensions),
                               .integrator = static_cast<physics::Integrator>(settings.integrator),
                               .broad_phase = static_cast<physics::BroadPhase>(settings.broad_phase)};
    if (settings.bounds) {
        out.bounds_min = to_place(settings.bounds->min);
        out.bounds_max = to_place(settings.bounds->max);
    }
    return out;
}

physics::JointDef to_physics(const JointDef& def, BodyId a, BodyId b) {
    physics::JointDef out{.a = to_physics(a), .break_force = if_given(def.break_force)};
    std::visit([&](const auto& type) { out.type = joint_type(type); }, def.type);
    if (b != BodyId::None) out.b = to_physics(b);
    return out;
}

physics::Field to_physics(const Field& field, BodyId body) {
    if (const auto* drag = std::get_if<Drag>(&field)) return physics::Drag{drag->coefficient};
    if (const auto* pull = std::get_if<Attractor>(&field))
        return physics::Attractor{to_place(pull->position), pull->strength};
    const auto& spring = std::get<Spring>(field);
    return physics::Spring{to_physics(body), to_place(spring.anchor), spring.stiffness, spring.damping};
}

physics::ShapeDef to_physics(const Shape& shape) {
    return std::visit([](const auto& member) { return physics::ShapeDef(shape_def(member)); }, shape);
}

physics::BodyDef to_physics(const BodyDef& def, physics::ShapeRef shape) {
    physics::BodyDef out{.shape = std::move(shape),
                         .position = to_place(def.position),
                         .rotation = to_physics(def.rotation),
                         .velocity = to_place(def.velocity),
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
                         .enabled = def.enabled};
    if (def.motion) out.motion = static_cast<physics::Motion>(*def.motion);
    out.mass = if_given(def.mass);
    out.density = if_given(def.density);
    if (const auto& character = def.character) {
        out.character = {to_physics(character->step_height), to_physics(character->max_slope),
                         to_physics(character->push_force), to_physics(character->mass)};
    }
    return out;
}

physics::BodyEdit to_physics(const Set& set) {
    physics::BodyEdit edit{
        .position = to_place(set.position), .velocity = to_place(set.velocity), .enabled = set.enabled};
    if (set.rotation) edit.rotation = to_physics(*set.rotation);
    if (set.angular_velocity) edit.angular_velocity = to_physics(*set.angular_velocity);
    return edit;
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
                .mass = info.motion == Motion::Dynamic ? std::optional(info.mass) : std::nullopt,
                .trigger = info.trigger,
                .global = info.global};
    if (info.traits) reflect::copy_fields<BodyTraits>(*info.traits, def);
    return def;
}

Motion from_physics(physics::Motion motion) { return static_cast<Motion>(motion); }

BodyState from_physics(const physics::BodyState& state) {
    return {.position = to_vector(state.position),
            .rotation = from_physics(state.rotation),
            .velocity = to_vector(state.velocity),
            .angular_velocity = to_vector(state.angular_velocity),
            .asleep = state.asleep,
            .grounded = state.grounded};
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
