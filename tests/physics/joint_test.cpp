#include "tests/physics/stage.hpp"

namespace tumble::physics {
namespace {

DVec3 point_on(const Stage& stage, BodyId body, DVec3 own) {
    return stage[body].position + rotate(stage[body].rotation, own);
}

TEST(Joints, APendulumsPeriodIgnoresItsMass) {
    for (const bool rod : {false, true}) {
        for (const float mass : {1.0F, 1e6F}) {
            Stage stage(sleepless);
            const DVec3 start{2 * std::sin(0.087), -2 * std::cos(0.087), 0};
            const BodyId bob = stage.add({.shape = ball(0.1F), .position = start, .mass = mass});
            stage.join(rod ? JointDef{DistanceJoint{.anchor_a = start}, bob} : JointDef{BallJoint{}, bob});
            std::vector<double> crossings;
            double last = start.x;
            stage.run(700, [&] {
                const double x = stage[bob].position.x;
                if (last > 0 && x <= 0) crossings.push_back(static_cast<double>(stage.world.tick()) + x / (last - x));
                last = x;
            });
            const double length = rod ? 2 : 2 + 0.4 * 0.01 / 2;
            EXPECT_NEAR((crossings.at(3) - crossings[0]) / 180,
                        2 * pi * std::sqrt(length / gravity) * (1 + 0.087 * 0.087 / 16), 0.001);
        }
    }
}

TEST(Joints, AMotorDrivesAHingeToALimitBeyondAFullTurn) {
    Stage stage(weightless);
    const BodyId door = stage.add({.shape = block(0.5F, 1, 0.025F), .position = {0.5, 0, 0}, .mass = 10});
    const JointId hinge = stage.join({HingeJoint{{}, {0, 1, 0}, Range{-0.2F, 7}, Motor{2, 1e4F}}, door});
    const auto at_angle = [&](double angle) {
        return near(stage[door].position, {std::cos(angle) / 2, 0, -std::sin(angle) / 2}, 0.005);
    };
    stage.run(30);
    EXPECT_TRUE(at_angle(1));
    stage.run(300);
    EXPECT_TRUE(at_angle(7));
    must(stage.world.set_motor(hinge, {-4, 1e4F}));
    stage.run(60);
    EXPECT_TRUE(at_angle(3));
    stage.run(120);
    EXPECT_TRUE(at_angle(-0.2));
}

TEST(Joints, AHingeMotorsLimitIsATorque) {
    Stage stage(weightless);
    const BodyId wheel = stage.add({.shape = shape(Cylinder{2, 0.1F}), .mass = 5});
    stage.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{100, 30}}, wheel});
    stage.run(60);
    EXPECT_NEAR(stage[wheel].angular_velocity.y, 30 / (0.5 * 5 * 4), 0.01);
}

TEST(Joints, AWheelStaysTrueAtHighSpeed) {
    Stage stage;
    const BodyId wheel = stage.add({.shape = shape(Cylinder{0.3F, 0.1F}), .rotation = rotation_by({pi / 2, 0, 0})});
    const BodyId axle = stage.add({.shape = cube(0.2F), .motion = Motion::Kinematic, .angular_velocity = {0, 1, 0}});
    stage.join({HingeJoint{.axis = {0, 0, 1}, .motor = Motor{150, 1e4F}}, wheel, axle});
    stage.run(180);
    const Vec3 axis = rotate(stage[axle].rotation, Vec3{0, 0, 1});
    EXPECT_TRUE(near(rotate(stage[wheel].rotation, Vec3{0, 1, 0}), widen(axis), 0.02));
    EXPECT_NEAR(dot(stage[wheel].angular_velocity, axis), 150, 0.5);
}

TEST(Joints, ASliderRunsDownItsRailToTheStop) {
    Stage stage;
    const DVec3 down = normalized(DVec3{1, -1, 0});
    const BodyId cart = stage.add({.shape = block(0.5F, 0.1F, 0.2F)});
    stage.join({SliderJoint{{0.3, 1, 0}, narrow(down), Range{-1, 5}}, cart});
    stage.run(60);
    EXPECT_TRUE(near(stage[cart].position, down * (gravity * std::sqrt(0.5) / 2), 0.015));
    stage.run(120);
    EXPECT_TRUE(near(stage[cart].position, down * 5, 0.003));
    EXPECT_LT(length(turn_of(stage[cart].rotation)), 0.01);
}

TEST(Joints, ASlidersMotorLiftsWhatItsForceCan) {
    for (const float force : {90.0F, 110.0F}) {
        Stage stage;
        const BodyId lift = stage.add({.shape = cube(0.5F), .mass = 10});
        stage.join({SliderJoint{.axis = {0, 1, 0}, .motor = Motor{0.5F, force}}, lift});
        stage.run(60);
        EXPECT_NEAR(stage[lift].velocity.y, std::min(force / 10 - gravity, 0.5), 0.005);
    }
}

TEST(Joints, AFixedJointMakesOneBodyOfTwo) {
    Stage stage(weightless);
    const BodyId a = stage.add({.shape = ball(0.05F), .position = {-1, 0, 0}, .mass = 1});
    const BodyId b = stage.add({.shape = ball(0.05F), .position = {1, 0, 0}, .mass = 1});
    stage.join({FixedJoint{}, a, b});
    must(stage.world.apply_impulse(b, {0, 2, 0}));
    stage.run(120);
    EXPECT_TRUE(near((stage[a].velocity + stage[b].velocity) / 2, {0, 1, 0}, 1e-4));
    EXPECT_TRUE(near(stage[a].angular_velocity, {0, 0, 2 / 2.002}, 0.005));
    EXPECT_TRUE(near(point_on(stage, a, {2, 0, 0}), stage[b].position, 1e-3));
}

TEST(Joints, ABeamOfWeldedBarsSagsUnderOnePercent) {
    Stage stage;
    std::optional<BodyId> tip;
    for (int i = 0; i < 5; ++i) {
        const BodyId bar = stage.add({.shape = block(0.5F, 0.1F, 0.1F), .position = {0.5 + i, 0, 0}});
        stage.join({FixedJoint{{1.0 * i, 0, 0}}, bar, tip});
        tip = bar;
    }
    stage.run(300);
    EXPECT_TRUE(near(stage[*tip].position, {4.5, 0, 0}, 0.045));
}

TEST(Joints, ARopeIsSlackUntilItIsTaut) {
    Stage stage;
    const BodyId bob = stage.add({.shape = ball(0.1F), .position = {0, -1, 0}});
    stage.join({DistanceJoint{.anchor_a = {0, -1, 0}, .limits = Range{0, 3}}, bob});
    stage.run(30);
    EXPECT_NEAR(stage[bob].velocity.y, -gravity / 2, 1e-3);
    stage.run(90);
    EXPECT_NEAR(stage[bob].position.y, -3, 0.002);
}

TEST(Joints, ASpringSagsAndSwingsByItsStiffness) {
    Stage stage;
    const BodyId bob = stage.add({.shape = ball(0.1F), .position = {0, -1, 0}, .mass = 2});
    stage.join({DistanceJoint{.anchor_a = {0, -1, 0}, .spring = JointSpring{2 * pi * pi}}, bob});
    stage.run(60);  // Half a period.
    EXPECT_NEAR(stage[bob].position.y, -1 - 2 * gravity / (pi * pi), 0.02);
}

TEST(Joints, AConeAndATwistLimitHold) {
    Stage stage;
    const BodyId limb =
        stage.add({.shape = block(0.5F, 0.1F, 0.1F), .position = {0.5, 0, 0}, .mass = 5, .angular_damping = 2});
    stage.join({BallJoint{.cone = 0.5F, .twist = Range{-0.1F, 0.3F}}, limb});
    must(stage.world.apply_torque(limb, {0.5F, 0, 0}, 600));
    stage.run(600);
    const Quat rotation = stage[limb].rotation;
    EXPECT_NEAR(std::acos(rotate(rotation, Vec3{1, 0, 0}).x), 0.5, 0.005);
    EXPECT_NEAR(2 * std::atan2(rotation.x, rotation.w), 0.3, 0.005);
}

TEST(Joints, BreakAboveTheirForce) {
    for (const float limit : {95.0F, 105.0F}) {
        Stage stage;
        const BodyId weight = stage.add({.shape = ball(0.2F), .mass = 10});
        const JointId rope = stage.join({.type = BallJoint{{0, 1, 0}}, .a = weight, .break_force = limit});
        stage.run(60);
        const bool breaks = limit < 10 * gravity;
        EXPECT_EQ(stage.world.contains(rope), !breaks);
        EXPECT_EQ(stage[weight].position.y < -1, breaks);
        ASSERT_EQ(stage.events.size(), breaks ? 1 : 0);
        EXPECT_TRUE(!breaks || stage.events[0].joint == rope);
    }
}

TEST(Joints, KeepTheirBodiesFromCollidingUntilRemoved) {
    Stage stage(weightless);
    const BodyId a = stage.add({.shape = cube(0.5F)}), b = stage.add({.shape = cube(0.5F), .position = {0.5, 0, 0}});
    const JointId joint = stage.join({BallJoint{}, a, b});
    stage.run(60);
    EXPECT_TRUE(stage.events.empty());
    ASSERT_TRUE(stage[b].asleep);
    must(stage.world.remove_joint(joint));
    stage.run(60);
    EXPECT_NEAR(stage[b].position.x - stage[a].position.x, 1, 0.005);
    EXPECT_FALSE(stage.world.remove_joint(joint));
}

TEST(Joints, GoWithTheirBody) {
    Stage stage;
    const BodyId hook = stage.fix(cube(0.1F), {0, 1, 0}), weight = stage.add({.shape = ball(0.2F)});
    const JointId joint = stage.join({BallJoint{{0, 1, 0}}, hook, weight});
    stage.run(120);
    ASSERT_TRUE(stage[weight].asleep);
    must(stage.world.remove_body(hook));
    stage.run(60);
    EXPECT_FALSE(stage.world.contains(joint));
    EXPECT_NEAR(stage[weight].velocity.y, -gravity, 1e-6);
}

TEST(Joints, TenLinksHoldAHundredTimesALinksMass) {
    for (const DVec3 along : {DVec3{0, -1, 0}, DVec3{1, 0, 0}}) {
        Stage stage(sleepless);
        const ShapeRef link = shape(Capsule{narrow(along * -0.15), narrow(along * 0.15), 0.1F});
        std::vector<BodyId> chain;
        for (int i = 0; i <= 10; ++i) {
            const BodyId next = stage.add(
                {.shape = i < 10 ? link : ball(0.25F), .position = along * (0.25 + 0.5 * i), .mass = i < 10 ? 1 : 100});
            stage.join({BallJoint{along * (0.5 * i)}, next, i > 0 ? std::optional(chain.back()) : std::nullopt});
            chain.push_back(next);
        }
        double most_stretch = 0;
        stage.run(600, [&] {
            double stretch = 0;
            DVec3 end;
            for (const BodyId body : chain) {
                stretch += length(point_on(stage, body, along * -0.25) - end);
                end = point_on(stage, body, along * 0.25);
            }
            most_stretch = std::max(most_stretch, stretch);
        });
        EXPECT_LT(most_stretch, 0.01 * 5) << along;
    }
}

TEST(Joints, ARagdollComesToRest) {
    for (const double kick : {0.0, 3.0, -7.0}) {
        Stage stage;
        stage.add_floor();
        std::vector<BodyId> parts;
        const auto bone = [&](Vec3 from, Vec3 to, float radius) {
            parts.push_back(stage.add(
                {.shape = shape(Capsule{from, to, radius}), .velocity = {1, 0, kick}, .angular_damping = 0.1F}));
            return parts.back();
        };
        const auto socket = [&](BodyId a, BodyId b, DVec3 anchor, float cone) {
            stage.join({BallJoint{.anchor = anchor, .cone = cone, .twist = Range{-0.4F, 0.4F}}, a, b});
        };
        const BodyId hips = bone({-0.08F, 1.5F, 0}, {0.08F, 1.5F, 0}, 0.12F),
                     chest = bone({0, 1.72F, 0}, {0, 1.9F, 0}, 0.14F);
        socket(chest, hips, {0, 1.6, 0}, 0.5F);
        socket(bone({0, 2.15F, 0}, {0, 2.2F, 0}, 0.1F), chest, {0, 2.05, 0}, 0.6F);
        for (const float side : {-1.0F, 1.0F}) {
            const BodyId thigh = bone({0.1F * side, 1.35F, 0}, {0.1F * side, 1.05F, 0}, 0.07F);
            const BodyId shin = bone({0.1F * side, 0.95F, 0}, {0.1F * side, 0.6F, 0}, 0.06F);
            const BodyId arm = bone({0.22F * side, 1.95F, 0}, {0.45F * side, 1.95F, 0}, 0.05F);
            const BodyId forearm = bone({0.53F * side, 1.95F, 0}, {0.75F * side, 1.95F, 0}, 0.045F);
            socket(thigh, hips, {0.1 * side, 1.42, 0}, 1);
            socket(arm, chest, {0.17 * side, 1.95, 0}, 1.4F);
            stage.join({HingeJoint{{0.1 * side, 1, 0}, {1, 0, 0}, Range{0, 2.3F}}, shin, thigh});
            stage.join({HingeJoint{{0.49 * side, 1.95, 0}, {0, -side, 0}, Range{0, 2.4F}}, forearm, arm});
        }
        stage.run(900);
        for (const BodyId part : parts) EXPECT_TRUE(stage[part].asleep) << kick;
    }
}

}  // namespace
}  // namespace tumble::physics
