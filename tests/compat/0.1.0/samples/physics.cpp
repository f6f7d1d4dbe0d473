// Uses all of tumble::physics.

#include <cmath>

#include <tumble/physics.hpp>

#include "check.h"

using namespace tumble::physics;

namespace {

bool near(double a, double b) { return std::abs(a - b) < 1e-3; }

void make_shapes() {
    const std::vector<Vec3> corners{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    for (const ShapeDef& def : std::vector<ShapeDef>{
             Plane{.normal = {0, 1, 0}, .d = 0},
             Aabb{.half_extents = {1, 1, 1}},
             Box{.half_extents = {1, 1, 1}},
             Cylinder{.radius = 1, .half_height = 1},
             Hull{.points = corners},
             Compound{.children = {CompoundChild{.shape = Sphere{1}, .position = {1, 0, 0}, .rotation = {}}}},
             Mesh{.vertices = corners, .triangles = {{0, 1, 2}}},
             HeightField{.heights = {{0, 0}, {0, 1}}, .cell_size = 2},
         }) {
        CHECK(make_shape(def));
    }
    const Result<ShapeRef> refused = make_shape(Sphere{.radius = 2 * limits::max_size});
    CHECK(!refused && refused.error().field == "radius" && !refused.error().problem.empty());
}

void use_geometry(const ShapeRef& ball) {
    const Segment down{.start = {0, 2, 0}, .end = {0, -2, 0}};
    const Plane floor = plane_through({}, {0, 2, 0});
    CHECK(near(signed_distance(floor, down.at(0)), 2) && near(closest_point(floor, {1, 1, 0}).x, 1));
    CHECK(near(closest_point(down, {1, 1, 0}).y, 1));
    const PlaneCrossing crossing = intersect(down, floor);
    CHECK(crossing.kind == PlaneCrossing::Kind::Crosses && near(crossing.t, 0.5));
    CHECK(overlaps(Ball{.center = {}, .radius = 1}, floor) && !overlaps(Ball{{}, 1}, Ball{{3, 0, 0}, 1}));
    CHECK(overlaps(Aabb2{.min = Point2{0, 0}, .max = {1, 1}}, Aabb2{}) &&
          overlaps(Aabb3{.min = {}, .max = {}}, Aabb3{}));
    const Pose apart{.position = {3, 0, 0}, .rotation = {}};
    CHECK(!overlaps(*ball, {}, *ball, apart) && near(closest_points(*ball, {}, *ball, apart).value().distance, 2));
    CHECK(near(ray_cast(down, *ball).value().point.y, 0.5) && near(shape_cast(*ball, down, {}, *ball).value().t, 0.25));
    CHECK(near(time_of_impact(SweptBall{.path = down, .radius = 0.5}, SweptBall{{}, 0.5}).value(), 0.25));
    const Quat half_turn{.x = 0, .y = 1, .z = 0, .w = 0};
    CHECK(near(rotate(half_turn, Vec3{1, 0, 0}).x, -1) && inverse(half_turn) * half_turn == Quat{});
    CHECK(near(dot(cross(widen({1, 0, 0}), DVec3{0, 1, 0}), normalized(DVec3{0, 0, 2})), length(narrow({0, 1, 0}))));
}

void use_joints_and_fields(World& world, BodyId body) {
    const Range range{.low = -1, .high = 1};
    const Motor motor{.speed = 1, .max_force = 1};
    const JointSpring spring{.stiffness = 1, .damping = 1, .rest_length = 1};
    for (const JointDef& def : std::vector<JointDef>{
             {.type = FixedJoint{.anchor = {}}, .a = body, .b = {}, .break_force = 100},
             {BallJoint{.anchor = {}, .axis = Vec3{0, 1, 0}, .cone = 1, .twist = range}, body},
             {HingeJoint{.anchor = {}, .axis = {0, 1, 0}, .limits = range, .motor = motor}, body},
             {SliderJoint{.anchor = {}, .axis = {0, 1, 0}, .limits = range, .motor = motor}, body},
             {DistanceJoint{.anchor_a = {0, 1, 0}, .anchor_b = {}, .limits = Range{0, 2}, .spring = spring}, body},
         }) {
        const JointId joint = world.add_joint(def).value();
        const bool has_motor =
            std::holds_alternative<HingeJoint>(def.type) || std::holds_alternative<SliderJoint>(def.type);
        CHECK(world.set_motor(joint, motor).has_value() == has_motor);
        CHECK(world.remove_joint(joint) && !world.contains(joint));
    }
    CHECK(world.add_field(Attractor{.position = {}, .strength = 1}) && world.add_field(Drag{.coefficient = 1}));
    CHECK(world.add_field(Spring{.body = body, .anchor = {}, .stiffness = 1, .damping = 1}));
    world.remove_fields();
}

void use_queries(const World& world, const History& history, const ShapeRef& sphere, BodyId ball) {
    const BodyHit hit = world.ray_cast({0, 9, 0}, {0, -1, 0}).value().value();
    CHECK(hit.body == ball && hit.t > 0 && hit.point.y > 0 && hit.normal.y > 0.99);
    CHECK(world.ray_cast_all({0, 9, 0}, {0, -1, 0}, {.mask = 1, .triggers = true, .ignore = ball}).value().size() == 1);
    const QueryFilter at_start{.past = &history, .moment = history.clamp(0)};
    CHECK(near(world.shape_cast(sphere, {0, 9, 0}, {}, {}, at_start).value().value().point.y, 2.5));
    CHECK(world.overlap(sphere, {0, 0.9, 0}) == std::vector{ball});
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): it fails the test
    const ShapeRef sphere = make_shape(Sphere{.radius = 0.5F}).value();
    make_shapes();
    use_geometry(sphere);

    World world = World::create({.tick_rate = 50,
                                 .gravity = {0, -10, 0},
                                 .sleep = true,
                                 .bounce_threshold = 1,
                                 .max_speed = 100,
                                 .dimensions = 3,
                                 .integrator = Integrator::Verlet,
                                 .broad_phase = BroadPhase::Bvh,
                                 .bounds_min = {-99, -99, -99},
                                 .bounds_max = {99, 99, 99}})
                      .value();
    const BodyId floor = world.add_body({.shape = make_shape(Plane{}).value(), .motion = Motion::Static}).value();
    const BodyId ball = world
                            .add_body({.shape = sphere,
                                       .position = {},
                                       .rotation = {},
                                       .velocity = {},
                                       .angular_velocity = {},
                                       .mass = 2,
                                       .density = {},
                                       .friction = 0.5F,
                                       .restitution = 0,
                                       .linear_damping = 0,
                                       .angular_damping = 0,
                                       .gravity_scale = 1,
                                       .trigger = false,
                                       .layer = 1,
                                       .mask = 1,
                                       .bullet = true})
                            .value();
    const BodyId walker =
        world
            .add_body({.shape = make_shape(Capsule{.start = {0, 0.5F, 0}, .end = {0, 1.5F, 0}, .radius = 0.5F}).value(),
                       .position = {9, 0, 0},
                       .character = Character{.step_height = 0.3F, .max_slope = 0.7F, .push_force = 500, .mass = 80}})
            .value();
    use_joints_and_fields(world, ball);
    CHECK(world.apply_impulse(ball, {4, 0, 0}) && near(world.state(ball).velocity.x, 2));
    CHECK(world.apply_force(ball, {}, DVec3{}, 2) && world.apply_torque(ball, {}, 2));
    CHECK(world.edit_body(
        ball, {.position = DVec3{0, 2, 0}, .rotation = Quat{}, .velocity = DVec3{}, .angular_velocity = Vec3{}}));
    CHECK(world.move_character(walker, {1, 0, 0}, 0) && world.gait(walker).value().wanted.x == 1);
    CHECK(world.motion(walker) == Motion::Kinematic && world.mass(ball) == 2 && world.settings().tick_rate == 50);

    // It falls 1.5 m, and so lands at sqrt(2 g h).
    Workers workers(2);
    History history(world, 100);
    bool landed = false;
    while (world.tick() < 50) {
        world.step(workers, [](std::string_view stage) { CHECK(!stage.empty()); });
        history.record(world);
        for (const Event& event : world.events()) {
            if (event.kind != EventKind::ContactBegin || event.b != ball) continue;
            landed = event.a == floor && std::abs(event.speed - std::sqrt(30.0)) < 0.3 && event.normal.y > 0.99;
            CHECK(event.impulse > 0 && std::abs(event.point.y) < 0.2 && event.joint == JointId{});
        }
    }
    const BodyState rest = world.state(ball);
    CHECK(landed && std::abs(rest.position.y - 0.5) < 0.02 && !rest.grounded && world.state(walker).grounded);
    CHECK(workers.threads() == 2 && world.contact_count() > 0 && !world.changed_bodies().empty());
    use_queries(world, history, sphere, ball);

    const SavedWorld saved = world.save();
    CHECK(engine_version >= 1 && saved.tick == 50 && saved.bodies.at(1).id == ball);
    bool exact = false;
    World restored = World::restore(saved, &exact).value();
    World copy = world;
    for (World* each : {&world, &restored, &copy}) each->step();
    CHECK(exact && restored.hash() == world.hash() && copy.hash() == world.hash());
    CHECK(world.remove_body(ball) && !world.contains(ball) && world.bodies().size() == 2 && !world.remove_body(ball));
}
