#include "tumble/room/convert.hpp"

namespace tumble::server {
namespace {

template <class A, class B>
constexpr bool same_number(A a, B b) {
    return static_cast<int>(a) == static_cast<int>(b);
}

static_assert(same_number(Motion::Static, physics::Motion::Static) &&
              same_number(Motion::Kinematic, physics::Motion::Kinematic));
static_assert(same_number(EventKind::ContactEnd, physics::EventKind::ContactEnd) &&
              same_number(EventKind::TriggerEnter, physics::EventKind::TriggerEnter) &&
              same_number(EventKind::TriggerExit, physics::EventKind::TriggerExit));

physics::Quat to_rotation(Quat q) { return {to_physics(q.x), to_physics(q.y), to_physics(q.z), to_physics(q.w)}; }

template <class T>
Vec3 to_vector(physics::Vector3<T> v) {
    return {v.x, v.y, v.z};
}

physics::Plane shape_def(const Plane& plane) { return {to_physics(plane.normal), to_physics(plane.d)}; }
physics::Sphere shape_def(const Sphere& sphere) { return {to_physics(sphere.radius)}; }
physics::Box shape_def(const Box& box) { return {to_physics(box.half_extents)}; }

physics::Capsule shape_def(const Capsule& capsule) {
    return {to_physics(capsule.start), to_physics(capsule.end), to_physics(capsule.radius)};
}

}  // namespace

std::optional<physics::DVec3> to_place(const std::optional<Vec3>& v) {
    if (!v) return {};
    return to_place(*v);
}

physics::WorldSettings to_physics(const WorldSettings& settings) {
    return {.tick_rate = settings.tick_rate,
            .gravity = to_place(settings.gravity),
            .sleep = settings.sleep,
            .bounce_threshold = to_physics(settings.bounce_threshold),
            .max_speed = to_physics(settings.max_speed)};
}

physics::ShapeDef to_physics(const Shape& shape) {
    return std::visit([](const auto& member) { return physics::ShapeDef(shape_def(member)); }, shape);
}

physics::BodyDef to_physics(const BodyDef& def, physics::ShapeRef shape) {
    physics::BodyDef out{.shape = std::move(shape),
                         .position = to_place(def.position),
                         .rotation = to_rotation(def.rotation),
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
                         .bullet = def.bullet};
    if (def.motion) out.motion = static_cast<physics::Motion>(*def.motion);
    if (def.mass) out.mass = to_physics(*def.mass);
    if (def.density) out.density = to_physics(*def.density);
    return out;
}

physics::BodyEdit to_physics(const Set& set) {
    physics::BodyEdit edit{.position = to_place(set.position), .velocity = to_place(set.velocity)};
    if (set.rotation) edit.rotation = to_rotation(*set.rotation);
    if (set.angular_velocity) edit.angular_velocity = to_physics(*set.angular_velocity);
    return edit;
}

Motion from_physics(physics::Motion motion) { return static_cast<Motion>(motion); }

BodyState from_physics(const physics::BodyState& state) {
    return {.position = to_vector(state.position),
            .rotation = {state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w},
            .velocity = to_vector(state.velocity),
            .angular_velocity = to_vector(state.angular_velocity),
            .asleep = state.asleep};
}

Event from_physics(const physics::Event& event, Tick tick) {
    return {.tick = tick,
            .kind = static_cast<EventKind>(event.kind),
            .a = from_physics(event.a),
            .b = from_physics(event.b),
            .point = to_vector(event.point),
            .normal = to_vector(event.normal),
            .speed = event.speed,
            .impulse = event.impulse};
}

}  // namespace tumble::server
