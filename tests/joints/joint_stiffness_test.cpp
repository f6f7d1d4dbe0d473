#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using JointStiffness = AtTickRate;
RUN_AT_EACH_TICK_RATE(JointStiffness);

/// Welds arms of 5 kg and 1.5 m around a hub at the origin, in the XY plane, and returns the first.
BodyId weld_arms(TestScene& scene, BodyId hub, int count) {
    std::vector<BodyId> arms;
    for (int i = 0; i < count; ++i) {
        const Quat turn = turn_in_degrees({0, 0, 1}, 360.0F * static_cast<float>(i) / static_cast<float>(count));
        arms.push_back(scene.add({.shape = block(0.75F, 0.1F, 0.03F),
                                  .position = rotate(turn, DVec3{0.95, 0, 0}),
                                  .rotation = turn,
                                  .mass = 5,
                                  .mask = 0}));
        scene.join({FixedJoint{rotate(turn, DVec3{0.2, 0, 0})}, arms.back(), hub});
    }
    return arms[0];
}

TEST_P(JointStiffness, AHubWithWeldedArmsTurnsAsOneBody) {
    for (const auto& [count, hub_mass] : {std::pair{4, 20.0F}, {12, 20.0F}, {6, 0.005F}}) {
        TestScene scene(at_rate({.gravity = {}, .sleep = false}));
        const BodyId hub = scene.add({.shape = ball(0.2F), .mass = hub_mass});
        const BodyId arm = weld_arms(scene, hub, count);
        scene.run(1);
        must(scene.world.apply_impulse(arm, {0, 1, 0}));
        scene.run(ticks(0.15));

        const double inertia = 0.4 * hub_mass * 0.04 + count * 5 * (0.95 * 0.95 + (0.75 * 0.75 + 0.01) / 3);
        const DVec3 spin{0, 0, 0.95 / inertia};
        EXPECT_LT(peak(scene, 1.85, [&] { return length(widen(scene[hub].angular_velocity) - spin); }), 0.15) << count;
        EXPECT_TRUE(near(scene[hub].angular_velocity, spin, 0.25 * spin.z)) << count;
    }
}

TEST_P(JointStiffness, AWeldedBeamComesToRest) {
    TestScene scene(at_rate());
    std::optional<BodyId> tip;
    for (int i = 0; i < 8; ++i) {
        const BodyId part = scene.add({.shape = block(0.25F, 0.15F, 0.15F), .position = {0.25 + 0.5 * i, 0, 0}});
        scene.join({FixedJoint{{0.5 * i, 0, 0}}, part, tip});
        tip = part;
    }
    scene.run(ticks(10));
    const double height = scene[*tip].position.y;
    EXPECT_NEAR(height, 0, 0.05);
    EXPECT_LT(peak(scene, 5, [&] { return std::abs(scene[*tip].position.y - height); }), 0.005);
}

TEST_P(JointStiffness, ADoorHangsLevelFromALightBracket) {
    for (const float bracket_mass : {0.1F, 0.04F}) {
        TestScene scene(at_rate());
        const BodyId bracket = scene.add({.shape = cube(0.03F), .mass = bracket_mass});
        const BodyId door = scene.add({.shape = block(0.5F, 1, 0.03F), .position = {0.55, 0, 0}, .mass = 40});
        scene.join({FixedJoint{}, bracket});
        scene.join({HingeJoint{.axis = {0, 1, 0}}, door, bracket});
        scene.run(ticks(5));
        EXPECT_NEAR(scene[door].position.y, 0, 0.05) << bracket_mass;
    }
}

TEST_P(JointStiffness, AKneeHoldsTogetherOnLanding) {
    for (const double height : {0.5, 0.65, 0.8, 0.95}) {
        TestScene scene(at_rate());
        scene.add_floor();
        const auto limb = [&](float low, float high, float radius, float mass) {
            return scene.add({.shape = shape(Capsule{{0, low, 0}, {0, high, 0}, radius}),
                              .position = {0, height, 0},
                              .velocity = {0, -12, 0},
                              .mass = mass});
        };
        const BodyId shin = limb(0.05F, 0.4F, 0.05F, 4), thigh = limb(0.55F, 0.85F, 0.07F, 8);
        const BodyId trunk = limb(1.05F, 1.45F, 0.14F, 30);
        const DVec3 knee{0, height + 0.47, 0};
        scene.join({BallJoint{knee}, shin, thigh});
        scene.join({BallJoint{{0, height + 0.9, 0}}, thigh, trunk});
        AnchorGauge gauge(scene);
        gauge.watch(knee, shin, thigh);
        EXPECT_LT(peak(scene, 0.5, [&] { return gauge.widest_separation(); }), 0.06) << height;
    }
}

TEST_P(JointStiffness, AChainSwingsAThousandTimesALinksMass) {
    TestScene scene(at_rate());
    AnchorGauge gauge(scene);
    const Quat slant = turn_in_degrees({0, 0, 1}, 60);
    std::optional<BodyId> last;
    for (int i = 0; i <= 10; ++i) {
        const bool load = i == 10;
        const DVec3 anchor = rotate(slant, DVec3{0, -0.4 * i, 0});
        const BodyId link = scene.add({.shape = load ? ball(0.2F) : block(0.04F, 0.18F, 0.04F),
                                       .position = anchor + rotate(slant, DVec3{0, -0.2, 0}),
                                       .rotation = slant,
                                       .mass = load ? 1000.0F : 1.0F});
        scene.join({BallJoint{anchor}, link, last});
        gauge.watch(anchor, link, last);
        last = link;
    }
    double fastest = 0;
    const double separation = peak(scene, 3, [&] {
        fastest = std::max(fastest, length(scene[*last].velocity));
        return gauge.widest_separation();
    });
    EXPECT_LT(separation, 0.01);
    // The load falls by half of the chain's 4.2 m.
    EXPECT_NEAR(fastest, std::sqrt(2 * gravity * 2.1), 0.2);
}

TEST_P(JointStiffness, ARopeOfDistanceJointsCatchesAHeavyLoad) {
    TestScene scene(at_rate());
    std::optional<BodyId> last;
    for (int i = 1; i <= 8; ++i) {
        const DVec3 place{0, -0.4 * i, 0};
        const BodyId knot = scene.add({.shape = ball(0.05F), .position = place, .mass = i == 8 ? 500 : 0.5F});
        scene.join({DistanceJoint{place, place + DVec3{0, 0.4, 0}, Range{0, 0.5F}}, knot, last});
        last = knot;
    }
    EXPECT_LT(peak(scene, 2, [&] { return -scene[*last].position.y; }), 4 * 1.02);
    EXPECT_NEAR(scene[*last].position.y, -4, 0.04);
    EXPECT_LT(length(scene[*last].velocity), 0.1);
}

TEST_P(JointStiffness, ABridgeFixedAtBothEndsBearsAHeavyLoad) {
    // Under a load that dwarfs the planks, each half of the bridge is straight. So it starts at rest as a V.
    TestScene scene(at_rate());
    AnchorGauge gauge(scene);
    const BodyId load = scene.add({.shape = ball(0.1F), .mass = 2000});
    for (const float degrees : {15.0F, 165.0F}) {
        const Quat slope = turn_in_degrees({0, 0, 1}, degrees);
        const auto hinge = [&](int index, BodyId a, std::optional<BodyId> b) {
            const DVec3 anchor = rotate(slope, DVec3{0.6 * index, 0, 0});
            scene.join({HingeJoint{anchor, {0, 0, 1}}, a, b});
            gauge.watch(anchor, a, b);
        };
        BodyId last = load;
        for (int i = 0; i < 6; ++i) {
            const BodyId plank = scene.add({.shape = block(0.25F, 0.03F, 0.5F),
                                            .position = rotate(slope, DVec3{0.6 * i + 0.3, 0, 0}),
                                            .rotation = slope,
                                            .mass = 2});
            hinge(i, plank, last);
            last = plank;
        }
        hinge(6, last, {});
    }
    EXPECT_LT(peak(scene, 3, [&] { return gauge.widest_separation(); }), 0.01);
    EXPECT_TRUE(near(scene[load].position, {}, 0.05));
    EXPECT_LT(length(scene[load].velocity), 0.05);
}

TEST_P(JointStiffness, AClosedLoopOfHingesSwingsAHeavySeatLevel) {
    TestScene scene(at_rate());
    const Quat slant = turn_in_degrees({0, 0, 1}, 60);
    const DVec3 drop = rotate(slant, DVec3{0, -2, 0});
    const BodyId seat = scene.add({.shape = block(0.6F, 0.05F, 0.3F), .position = drop, .mass = 1000});
    for (const DVec3 pivot : {DVec3{-0.5, 0, 0}, {0.5, 0, 0}}) {
        const BodyId bar =
            scene.add({.shape = block(0.03F, 1, 0.03F), .position = pivot + drop / 2, .rotation = slant, .mass = 1});
        scene.join({HingeJoint{pivot, {0, 0, 1}}, bar});
        scene.join({HingeJoint{pivot + drop, {0, 0, 1}}, seat, bar});
    }
    double fastest = 0;
    const double tilt = peak(scene, 3, [&] {
        fastest = std::max(fastest, length(scene[seat].velocity));
        return length(turn_of(scene[seat].rotation));
    });
    EXPECT_LT(tilt, 0.02);
    // The seat falls by 1 m, and does not turn.
    EXPECT_NEAR(fastest, std::sqrt(2 * gravity), 0.1);
}

TEST_P(JointStiffness, AMotorDrivesAHeavyWheelThroughALightShaft) {
    TestScene scene(at_rate());
    const BodyId shaft = scene.add({.shape = shape(Cylinder{0.03F, 0.2F}), .mass = 0.5F});
    const BodyId wheel = scene.add({.shape = shape(Cylinder{1, 0.1F}), .position = {0, 0.3, 0}, .mass = 500});
    scene.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{4, 500}}, shaft});
    scene.join({FixedJoint{{0, 0.2, 0}}, wheel, shaft});
    // 500 N m on 250 kg m^2 gives 2 rad/s^2.
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[wheel].angular_velocity, {0, 2, 0}, 0.1));
    scene.run(ticks(2));
    EXPECT_TRUE(near(scene[wheel].angular_velocity, {0, 4, 0}, 0.05));
    EXPECT_TRUE(near(scene[wheel].position, {0, 0.3, 0}, 0.01));
}

TEST_P(JointStiffness, AMotorLiftsAHeavyLoadThroughALightHook) {
    TestScene scene(at_rate());
    const BodyId hook = scene.add({.shape = cube(0.05F), .mass = 1});
    const BodyId load = scene.add({.shape = cube(0.4F), .position = {0, -1, 0}, .mass = 1000});
    scene.join({SliderJoint{.axis = {0, 1, 0}, .motor = Motor{1, 10'810}}, hook});
    scene.join({BallJoint{}, load, hook});
    const double acceleration = 10'810.0 / 1001 - gravity;
    scene.run(ticks(0.5));
    EXPECT_NEAR(scene[load].velocity.y, acceleration / 2, 0.05);
    scene.run(ticks(1.5));
    EXPECT_NEAR(scene[load].velocity.y, 1, 0.02);
}

}  // namespace
}  // namespace tumble::physics
