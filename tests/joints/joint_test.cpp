#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

DVec3 point_on(const TestScene& scene, BodyId body, DVec3 own) {
    return scene[body].position + rotate(scene[body].rotation, own);
}

TEST(Joints, APendulumsPeriodIgnoresItsMass) {
    for (const bool rod : {false, true}) {
        for (const float mass : {1.0F, 1e6F}) {
            TestScene scene(sleepless);
            const DVec3 start{2 * std::sin(0.087), -2 * std::cos(0.087), 0};
            const BodyId bob = scene.add({.shape = ball(0.1F), .position = start, .mass = mass});
            scene.join(rod ? JointDef{DistanceJoint{.anchor_a = start}, bob} : JointDef{BallJoint{}, bob});
            std::vector<double> crossings;
            double last = start.x;
            scene.run(700, [&] {
                const double x = scene[bob].position.x;
                if (last > 0 && x <= 0) crossings.push_back(static_cast<double>(scene.world.tick()) + x / (last - x));
                last = x;
            });
            const double length = rod ? 2 : 2 + 0.4 * 0.01 / 2;
            EXPECT_NEAR((crossings.at(3) - crossings[0]) / 180,
                        2 * pi * std::sqrt(length / gravity) * (1 + 0.087 * 0.087 / 16), 0.001);
        }
    }
}

TEST(Joints, AMotorDrivesAHingeToALimitBeyondAFullTurn) {
    TestScene scene(weightless);
    const BodyId door = scene.add({.shape = block(0.5F, 1, 0.025F), .position = {0.5, 0, 0}, .mass = 10});
    const JointId hinge = scene.join({HingeJoint{{}, {0, 1, 0}, Range{-0.2F, 7}, Motor{2, 1e4F}}, door});
    const auto at_angle = [&](double angle) {
        return near(scene[door].position, {std::cos(angle) / 2, 0, -std::sin(angle) / 2}, 0.005);
    };
    scene.run(30);
    EXPECT_TRUE(at_angle(1));
    scene.run(300);
    EXPECT_TRUE(at_angle(7));
    must(scene.world.set_motor(hinge, {-4, 1e4F}));
    scene.run(60);
    EXPECT_TRUE(at_angle(3));
    scene.run(120);
    EXPECT_TRUE(at_angle(-0.2));
}

TEST(Joints, AHingeMotorsLimitIsATorque) {
    TestScene scene(weightless);
    const BodyId wheel = scene.add({.shape = shape(Cylinder{2, 0.1F}), .mass = 5});
    scene.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{100, 30}}, wheel});
    scene.run(60);
    EXPECT_NEAR(scene[wheel].angular_velocity.y, 30 / (0.5 * 5 * 4), 0.01);
}

TEST(Joints, AWheelStaysTrueAtHighSpeed) {
    TestScene scene;
    const BodyId wheel = scene.add({.shape = shape(Cylinder{0.3F, 0.1F}), .rotation = rotation_by({pi / 2, 0, 0})});
    const BodyId axle = scene.add({.shape = cube(0.2F), .motion = Motion::Kinematic, .angular_velocity = {0, 1, 0}});
    scene.join({HingeJoint{.axis = {0, 0, 1}, .motor = Motor{150, 1e4F}}, wheel, axle});
    scene.run(180);
    const Vec3 axis = rotate(scene[axle].rotation, Vec3{0, 0, 1});
    EXPECT_TRUE(near(rotate(scene[wheel].rotation, Vec3{0, 1, 0}), widen(axis), 0.02));
    EXPECT_NEAR(dot(scene[wheel].angular_velocity, axis), 150, 0.5);
}

TEST(Joints, ASliderRunsDownItsRailToTheStop) {
    TestScene scene;
    const DVec3 down = normalized(DVec3{1, -1, 0});
    const BodyId cart = scene.add({.shape = block(0.5F, 0.1F, 0.2F)});
    scene.join({SliderJoint{{0.3, 1, 0}, narrow(down), Range{-1, 5}}, cart});
    scene.run(60);
    EXPECT_TRUE(near(scene[cart].position, down * (gravity * std::sqrt(0.5) / 2), 0.015));
    scene.run(120);
    EXPECT_TRUE(near(scene[cart].position, down * 5, 0.003));
    EXPECT_LT(length(turn_of(scene[cart].rotation)), 0.01);
}

TEST(Joints, ASlidersMotorLiftsWhatItsForceCan) {
    for (const float force : {90.0F, 110.0F}) {
        TestScene scene;
        const BodyId lift = scene.add({.shape = cube(0.5F), .mass = 10});
        scene.join({SliderJoint{.axis = {0, 1, 0}, .motor = Motor{0.5F, force}}, lift});
        scene.run(60);
        EXPECT_NEAR(scene[lift].velocity.y, std::min(force / 10 - gravity, 0.5), 0.005);
    }
}

TEST(Joints, AFixedJointMakesOneBodyOfTwo) {
    TestScene scene(weightless);
    const BodyId a = scene.add({.shape = ball(0.05F), .position = {-1, 0, 0}, .mass = 1});
    const BodyId b = scene.add({.shape = ball(0.05F), .position = {1, 0, 0}, .mass = 1});
    scene.join({FixedJoint{}, a, b});
    must(scene.world.apply_impulse(b, {0, 2, 0}));
    scene.run(120);
    EXPECT_TRUE(near((scene[a].velocity + scene[b].velocity) / 2, {0, 1, 0}, 1e-4));
    EXPECT_TRUE(near(scene[a].angular_velocity, {0, 0, 2 / 2.002}, 0.005));
    EXPECT_TRUE(near(point_on(scene, a, {2, 0, 0}), scene[b].position, 1e-3));
}

TEST(Joints, ABeamOfWeldedBarsSagsUnderOnePercent) {
    TestScene scene;
    std::optional<BodyId> tip;
    for (int i = 0; i < 5; ++i) {
        const BodyId bar = scene.add({.shape = block(0.5F, 0.1F, 0.1F), .position = {0.5 + i, 0, 0}});
        scene.join({FixedJoint{{1.0 * i, 0, 0}}, bar, tip});
        tip = bar;
    }
    scene.run(300);
    EXPECT_TRUE(near(scene[*tip].position, {4.5, 0, 0}, 0.045));
}

TEST(Joints, ARopeIsSlackUntilItIsTaut) {
    TestScene scene;
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {0, -1, 0}});
    scene.join({DistanceJoint{.anchor_a = {0, -1, 0}, .limits = Range{0, 3}}, bob});
    scene.run(30);
    EXPECT_NEAR(scene[bob].velocity.y, -gravity / 2, 1e-3);
    scene.run(90);
    EXPECT_NEAR(scene[bob].position.y, -3, 0.002);
}

TEST(Joints, ASpringSagsAndSwingsByItsStiffness) {
    TestScene scene;
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {0, -1, 0}, .mass = 2});
    scene.join({DistanceJoint{.anchor_a = {0, -1, 0}, .spring = JointSpring{2 * pi * pi}}, bob});
    scene.run(60);  // Half a period.
    EXPECT_NEAR(scene[bob].position.y, -1 - 2 * gravity / (pi * pi), 0.02);
}

TEST(Joints, AConeAndATwistLimitHold) {
    TestScene scene;
    const BodyId limb =
        scene.add({.shape = block(0.5F, 0.1F, 0.1F), .position = {0.5, 0, 0}, .mass = 5, .angular_damping = 2});
    scene.join({BallJoint{.cone = 0.5F, .twist = Range{-0.1F, 0.3F}}, limb});
    must(scene.world.apply_torque(limb, {0.5F, 0, 0}, 600));
    scene.run(600);
    const Quat rotation = scene[limb].rotation;
    EXPECT_NEAR(std::acos(rotate(rotation, Vec3{1, 0, 0}).x), 0.5, 0.005);
    EXPECT_NEAR(2 * std::atan2(rotation.x, rotation.w), 0.3, 0.005);
}

TEST(Joints, BreakAboveTheirForce) {
    for (const float limit : {95.0F, 105.0F}) {
        TestScene scene;
        const BodyId weight = scene.add({.shape = ball(0.2F), .mass = 10});
        const JointId rope = scene.join({.type = BallJoint{{0, 1, 0}}, .a = weight, .break_force = limit});
        scene.run(60);
        const bool breaks = limit < 10 * gravity;
        EXPECT_EQ(scene.world.contains(rope), !breaks);
        EXPECT_EQ(scene[weight].position.y < -1, breaks);
        ASSERT_EQ(scene.events.size(), breaks ? 1 : 0);
        EXPECT_TRUE(!breaks || scene.events[0].joint == rope);
    }
}

TEST(Joints, KeepTheirBodiesFromCollidingUntilRemoved) {
    TestScene scene(weightless);
    const BodyId a = scene.add({.shape = cube(0.5F)}), b = scene.add({.shape = cube(0.5F), .position = {0.5, 0, 0}});
    const JointId joint = scene.join({BallJoint{}, a, b});
    scene.run(60);
    EXPECT_TRUE(scene.events.empty());
    ASSERT_TRUE(scene[b].asleep);
    must(scene.world.remove_joint(joint));
    scene.run(60);
    EXPECT_NEAR(scene[b].position.x - scene[a].position.x, 1, 0.005);
    EXPECT_FALSE(scene.world.remove_joint(joint));
}

TEST(Joints, GoWithTheirBody) {
    TestScene scene;
    const BodyId hook = scene.fix(cube(0.1F), {0, 1, 0}), weight = scene.add({.shape = ball(0.2F)});
    const JointId joint = scene.join({BallJoint{{0, 1, 0}}, hook, weight});
    scene.run(120);
    ASSERT_TRUE(scene[weight].asleep);
    must(scene.world.remove_body(hook));
    scene.run(60);
    EXPECT_FALSE(scene.world.contains(joint));
    EXPECT_NEAR(scene[weight].velocity.y, -gravity, 1e-6);
}

TEST(Joints, TenLinksHoldAHundredTimesALinksMass) {
    for (const DVec3 along : {DVec3{0, -1, 0}, DVec3{1, 0, 0}}) {
        TestScene scene(sleepless);
        const ShapeRef link = shape(Capsule{narrow(along * -0.15), narrow(along * 0.15), 0.1F});
        std::vector<BodyId> chain;
        for (int i = 0; i <= 10; ++i) {
            const BodyId next = scene.add(
                {.shape = i < 10 ? link : ball(0.25F), .position = along * (0.25 + 0.5 * i), .mass = i < 10 ? 1 : 100});
            scene.join({BallJoint{along * (0.5 * i)}, next, i > 0 ? std::optional(chain.back()) : std::nullopt});
            chain.push_back(next);
        }
        double most_stretch = 0;
        scene.run(600, [&] {
            double stretch = 0;
            DVec3 end;
            for (const BodyId body : chain) {
                stretch += length(point_on(scene, body, along * -0.25) - end);
                end = point_on(scene, body, along * 0.25);
            }
            most_stretch = std::max(most_stretch, stretch);
        });
        EXPECT_LT(most_stretch, 0.01 * 5) << along;
    }
}

}  // namespace
}  // namespace tumble::physics
