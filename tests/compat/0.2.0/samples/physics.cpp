// Uses what is new in tumble::physics.

#include <cmath>

#include <tumble/physics.hpp>

#include "check.h"

using namespace tumble::physics;

namespace {

bool near(double a, double b, double tolerance = 0.02) { return std::abs(a - b) <= tolerance; }

ShapeRef box(float x, float y, float z) { return make_shape(Box{{x, y, z}}).value(); }
ShapeRef ball() { return make_shape(Sphere{0.5}).value(); }

/// A world with a floor and a gravity of 10.
struct Lab {
    World world = World::create({.gravity = {0, -10, 0}, .sleep = false}).value();
    BodyId floor = add({.shape = make_shape(Plane{{0, 1, 0}, 0}).value()});

    BodyId add(const BodyDef& def) { return world.add_body(def).value(); }
    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) world.step();
    }
    [[nodiscard]] DVec3 position(BodyId body) const { return world.state(body).position; }
    [[nodiscard]] DVec3 velocity(BodyId body) const { return world.state(body).velocity; }
};

void use_body_keys() {
    Lab lab;
    const BodyId ghost = lab.add({.shape = ball(), .position = {0, 5, 0}, .enabled = false});
    const BodyId top = lab.add({.shape = ball(),
                                .position = {5, 5, 0},
                                .mass = 2,
                                .lock_position = {false, true, false},
                                .lock_rotation = {true, false, false},
                                .center_of_mass = Vec3{},
                                .inertia = Vec3{4, 4, 4}});
    const BodyId roller = lab.add({.shape = ball(),
                                   .position = {10, 0.5, 0},
                                   .velocity = {0, 0, 2},
                                   .angular_velocity = {4, 0, 0},
                                   .rolling_resistance = 0.1F});
    const BodyDef belt{.shape = box(4, 0.1F, 4),
                       .motion = Motion::Static,
                       .position = {20, 2, 0},
                       .surface_velocity = {0, 0, 1},
                       .one_way = {0, 1, 0},
                       .group = 3};
    lab.add(belt);
    const BodyId jumper = lab.add({.shape = box(0.5, 0.1F, 0.5), .position = {18, 1.5, 0}, .velocity = {0, 4, 0}});
    const BodyId sibling = lab.add({.shape = ball(), .position = {22, 2.7, 0}, .group = 3});
    CHECK(lab.world.apply_torque(top, {4, 4, 0}, 60));
    lab.run(60);
    CHECK(lab.position(ghost).y == 5 && near(lab.position(top).y, 5) && lab.position(sibling).y < 1);
    CHECK(near(lab.world.state(top).angular_velocity.x, 0) && near(lab.world.state(top).angular_velocity.y, 1));
    CHECK(near(lab.velocity(roller).z, 2 - 5.0 / 7, 0.1));
    CHECK(near(lab.position(jumper).y, 2.2, 0.05) && near(lab.velocity(jumper).z, 1, 0.05));

    BodyDef def = lab.world.definition(ghost);
    CHECK(!def.enabled && def.position.y == 5);
    def.density.reset();
    def.mass = 2;
    def.gravity_scale = 0;
    CHECK(lab.world.redefine_body(ghost, def) && lab.world.edit_body(ghost, {.enabled = true}));
    CHECK(lab.world.explode(Explosion{.position = {-1, 5, 0}, .radius = 2, .impulse = 8, .cover = true, .mask = 1}));
    CHECK(near(lab.velocity(ghost).x, 2));
    CHECK(!lab.world.add_body({.shape = ball(), .rolling_resistance = 2 * limits::max_rolling_resistance}));
}

void use_materials() {
    Lab lab;
    const Material ice{.friction = 0, .restitution = 0};
    const Mesh rink{.vertices = {{-9, 1, -9}, {-9, 1, 30}, {30, 1, -9}},
                    .triangles = {{0, 1, 2}},
                    .materials = {Material{}, ice},
                    .triangle_materials = {1}};
    CHECK(rink.materials.size() <= limits::max_materials && rink.materials[1] == ice);
    lab.add({.shape = make_shape(rink).value()});
    const BodyId puck = lab.add({.shape = box(0.5, 0.5, 0.5), .position = {0, 1.5, 0}, .velocity = {2, 0, 0}});
    const Compound skate{{CompoundChild{.shape = Box{{0.5, 0.5, 0.5}}, .friction = 0, .restitution = 0}}};
    const BodyId skater =
        lab.add({.shape = make_shape(skate).value(), .position = {50, 0.5, 0}, .velocity = {2, 0, 0}, .mass = 3});
    lab.run(30);
    CHECK(near(lab.velocity(puck).x, 2) && near(lab.velocity(skater).x, 2));
    double impulse = 0;
    const std::vector<ContactPoint> contacts = lab.world.contacts(skater).value();
    for (const ContactPoint& contact : contacts) {
        CHECK(contact.body == lab.floor && near(contact.point.y, 0) && near(contact.normal.y, 1));
        impulse += contact.impulse;
    }
    CHECK(near(impulse, 3 * 10 / 60.0, 0.05));
}

void use_water_and_platforms() {
    Lab lab;
    CHECK(lab.world.add_field(Water{.min = {-9, 5, -9},
                                    .max = {9, 10, 9},
                                    .density = 800,
                                    .flow = {1, 0, 0},
                                    .linear_drag = 4,
                                    .angular_drag = 4,
                                    .name = "river"}));
    const BodyId raft = lab.add({.shape = box(1, 0.25, 1), .position = {0, 10, 0}, .density = 400});
    CHECK(lab.world.add_field(Attractor{.strength = 1, .name = "a"}) && lab.world.remove_field("a"));
    CHECK(lab.world.add_field(Spring{.body = raft, .stiffness = 1, .name = "b"}) && lab.world.remove_field("b"));
    CHECK(lab.world.add_field(Drag{.coefficient = 1, .name = "c"}) && lab.world.remove_field("c"));
    CHECK(!lab.world.remove_field("c") && std::get<Water>(lab.world.fields().at(0)).name == "river");

    const BodyId lift = lab.add({.shape = ball(), .motion = Motion::Kinematic, .position = {20, 1, 0}});
    CHECK(lab.world.move_to(lift, {.position = {20, 4, 0}}, 90));
    lab.run(30);
    const SavedWorld saved = lab.world.save();
    const SavedJourney& journey = saved.journeys.at(0);
    CHECK(journey.body == lift && journey.position.y == 4 && journey.rotation == Quat{} && journey.ticks == 60);
    lab.world = World::restore(saved).value();
    lab.run(120);
    CHECK(near(lab.position(lift).y, 4) && near(lab.position(raft).y, 10, 0.05) && near(lab.velocity(raft).x, 1, 0.05));
}

void use_character() {
    Lab lab;
    const Character traits{
        .acceleration = 2, .braking = 4, .air_control = 0.5, .grip = true, .pushable = true, .contact_events = true};
    const BodyId hero =
        lab.add({.shape = make_shape(Capsule{{0, 0.5, 0}, {0, 1.5, 0}, 0.5}).value(), .character = traits});
    lab.run(5);
    CHECK(lab.world.state(hero).ground == lab.floor && near(lab.world.state(hero).ground_normal.y, 1));
    CHECK(lab.world.move_character(hero, {5, 0, 0}));
    lab.run(60);
    CHECK(near(lab.world.gait(hero).value().stride.x, 2, 0.1) && near(lab.world.save().bodies.at(1).stride.x, 2, 0.1));
    CHECK(lab.world.move_character(hero, {}));
    lab.run(15);
    CHECK(near(lab.velocity(hero).x, 1, 0.1) && lab.world.apply_impulse(hero, {0, 80 * 4, 0}));
    lab.run(6);
    CHECK(near(lab.velocity(hero).y, 3, 0.3));
}

void use_joints() {
    Lab lab;
    const auto hang = [&](double x) { return lab.add({.shape = ball(), .position = {x, 5, 0}, .mass = 2}); };
    const Motor servo{.speed = 0, .max_force = 1000, .target = 0, .stiffness = 200, .damping = 40};
    const GenericJoint strut{.anchor = {0, 5, 0},
                             .rotation = {},
                             .linear = {std::nullopt, JointAxis{.limits = Range{-2, 2}, .motor = servo}},
                             .angular = {}};
    const JointId generic = lab.world.add_joint({.type = strut, .a = hang(0), .b = lab.floor, .collide = true}).value();
    const BallMotor muscle{.target = {}, .stiffness = 50, .damping = 5, .max_force = 100};
    const JointId neck = lab.world.add_joint({BallJoint{.anchor = {5, 5, 0}, .motor = muscle}, hang(5)}).value();
    const JointId twig =
        lab.world.add_joint({.type = FixedJoint{{11, 5, 0}}, .a = hang(10), .break_torque = 10}).value();
    const MotorEdit edit{
        .speed = 0, .max_force = 500, .target = 1, .stiffness = 100, .damping = 30, .axis = GenericAxis::LinearY};
    CHECK(lab.world.edit_motor(generic, edit) &&
          lab.world.edit_motor(neck, {.target_rotation = Quat{0, 0.6F, 0, 0.8F}}));
    lab.run(180);
    // The servo sags by the weight over its stiffness.
    const JointState state = lab.world.joint_state(generic, GenericAxis::LinearY).value();
    CHECK(near(state.position, 1 - 20 / 100.0) && near(state.speed, 0) && near(state.force, 20, 1));
    CHECK(near(state.torque, 0, 1) && !lab.world.contains(twig));
    CHECK(near(lab.world.joint_state(neck).value().position, 2 * std::acos(0.8)));

    const SavedWorld saved = lab.world.save();
    CHECK(saved.joints.size() == 2);
    for (const SavedJoint& joint : saved.joints) {
        CHECK(!joint.break_torque && joint.collide == (joint.id == generic));
        if (joint.id == neck) {
            CHECK(joint.ball_motor.value().stiffness == 50);
            continue;
        }
        CHECK(joint.kind == SavedJoint::Kind::Generic && joint.axes.at(1).servo);
        for (const GenericAxis axis : {GenericAxis::LinearX, GenericAxis::LinearZ, GenericAxis::AngularX,
                                       GenericAxis::AngularY, GenericAxis::AngularZ})
            CHECK(joint.axes.at(static_cast<std::size_t>(axis)).locked);
    }
}

void use_vehicle() {
    Vehicle vehicle{.forward = {0, 0, -1},
                    .wheels = {},
                    .engine = Engine{.max_torque = 100,
                                     .idle_rpm = 900,
                                     .max_rpm = 7000,
                                     .torque_curve = {1, 1},
                                     .braking = 0,
                                     .gears = {3, 2},
                                     .reverse_gear = 3,
                                     .final_drive = 4,
                                     .shift_time = 0.25},
                    .differentials = {Differential{.left = 2, .right = 3, .share = 1, .lock = 0}},
                    .anti_roll_bars = {AntiRollBar{.left = 0, .right = 1, .stiffness = 5000}}};
    for (const Vec3 place : {Vec3{-1, -0.25, -1.5}, Vec3{1, -0.25, -1.5}, Vec3{-1, -0.25, 1.5}, Vec3{1, -0.25, 1.5}}) {
        vehicle.wheels.push_back(Wheel{.position = place,
                                       .radius = 0.5,
                                       .travel = 0.25,
                                       .stiffness = 30000,
                                       .damping = 3000,
                                       .friction = 1,
                                       .max_torque = 0,
                                       .max_brake = 2000,
                                       .max_steer = place.z < 0 ? 0.5F : 0,
                                       .max_handbrake = 1000,
                                       .width = 0.25,
                                       .inertia = 1});
    }
    Lab lab;
    const BodyId car = lab.add({.shape = box(1, 0.125, 2), .position = {0, 0.65, 0}, .mass = 1200, .vehicle = vehicle});
    lab.run(60);
    CHECK(near(lab.world.vehicle(car).value().wheels.at(0).travel, 300 * 10 / 30000.0) &&
          !lab.world.vehicle(lab.floor));

    // 100 N m through 3 x 4, on wheels of 0.5 m, gives 1,200 kg 2 m/s^2.
    CHECK(lab.world.drive(car, {.throttle = 1}));
    lab.run(120);
    const VehicleState state = lab.world.vehicle(car).value();
    const WheelState& front = state.wheels.at(0);
    CHECK(near(lab.velocity(car).z, -4, 0.4) && state.gear == 1 && near(state.rpm, 950, 150));
    CHECK(front.grounded && near(front.spin, 8, 0.8) && near(front.slip, 0, 0.2) && front.steer == 0);

    const DriveControls stop{.throttle = 0, .steer = 0.5, .brake = 1, .handbrake = 1};
    CHECK(lab.world.drive(car, stop) && lab.world.save().bodies.at(1).vehicle.value().controls == stop);
    lab.run(120);
    CHECK(near(lab.velocity(car).z, 0, 0.1) && near(lab.world.vehicle(car).value().wheels.at(0).steer, 0.25, 0.05));
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): it fails the test
    static_assert(engine_version >= 2);
    use_body_keys();
    use_materials();
    use_water_and_platforms();
    use_character();
    use_joints();
    use_vehicle();
}
