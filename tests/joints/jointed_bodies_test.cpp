// Joints on bodies with axis locks, on bodies that are redefined, and on characters.
#include "server/physics/saved_world.hpp"
#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

using JointedBodies = AtTickRate;
RUN_AT_EACH_TICK_RATE(JointedBodies);

template <class Change>
void redefine(TestScene& scene, BodyId body, const Change& change) {
    BodyDef def = scene.world.definition(body);
    change(def);
    must(scene.world.redefine_body(body, def));
}

void set_motion(TestScene& scene, BodyId body, Motion motion) {
    redefine(scene, body, [&](BodyDef& def) {
        def.motion = motion, def.velocity = {}, def.angular_velocity = {};
        def.mass = motion == Motion::Dynamic ? std::optional(5.0F) : std::nullopt;
    });
}

TEST_P(JointedBodies, ACartThatIsLockedToOneAxisRecoilsFromItsPendulum) {
    TestScene scene(at_rate(sleepless));
    const BodyId cart = scene.add({.shape = cube(0.1F), .mass = 3, .lock_position = {false, true, true}});
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {1, 0, 0}, .velocity = {0, 0, 1}, .mass = 1});
    scene.join({BallJoint{}, bob, cart});
    const auto energy = [&] {
        return 1.5 * length_squared(scene[cart].velocity) + 0.5 * length_squared(scene[bob].velocity) +
               0.002 * length_squared(scene[bob].angular_velocity) + gravity * scene[bob].position.y;
    };
    scene.run(ticks(3), [&] {
        EXPECT_TRUE(near(scene[cart].position, {(1 - scene[bob].position.x) / 3, 0, 0}, 1e-4));
        EXPECT_NEAR(length(scene[bob].position - scene[cart].position), 1, 1e-3);
        EXPECT_NEAR(energy(), 0.5, 0.05);
    });
}

TEST_P(JointedBodies, ALockedBodyBearsAnImpactThroughItsJoint) {
    TestScene scene(at_rate(weightless));
    const BodyId post = scene.add({.shape = cube(0.2F), .mass = 1, .lock_position = {true, false, false}});
    const BodyId plate = scene.add({.shape = cube(0.3F), .position = {1, 0, 0}, .mass = 1});
    scene.join({FixedJoint{}, plate, post});
    const BodyId shot = scene.add(
        {.shape = ball(0.1F), .position = {4, 0, 0}, .velocity = {-30, 0, 0}, .mass = 5, .restitution = 0.5F});
    scene.run(ticks(0.5));
    EXPECT_TRUE(near(scene[post].position, {}, 1e-3));
    EXPECT_TRUE(near(scene[plate].position, {1, 0, 0}, 1e-3));
    EXPECT_NEAR(scene[shot].velocity.x, 15, 0.3);
}

TEST_P(JointedBodies, AnySetOfRotationLocksLeavesTheOtherAxesFree) {
    for (unsigned locks = 1; locks < 8; ++locks) {
        TestScene scene(at_rate(adrift));
        const Vec3 spin = without_axes(Vec3{3, 4, 5}, locks);
        const BodyId rotor = scene.add({.shape = ball(0.5F),
                                        .angular_velocity = spin,
                                        .lock_rotation = {(locks & 1) != 0, (locks & 2) != 0, (locks & 4) != 0}});
        scene.join({BallJoint{}, rotor});
        scene.run(ticks(1));
        EXPECT_TRUE(near(scene[rotor].angular_velocity, widen(spin), 0.01)) << locks;
        EXPECT_LT(angle_between(scene[rotor].rotation, rotation_by(spin)), 0.01) << locks;
    }
}

TEST_P(JointedBodies, APendulumThatCannotYawKeepsItsAnchorAndItsEnergy) {
    TestScene scene(at_rate(sleepless));
    const DVec3 start{0.6, -0.8, 0};
    const BodyId bob = scene.add({.shape = ball(0.5F),
                                  .position = start,
                                  .velocity = {0, 0, 1},
                                  .mass = 10,
                                  .lock_rotation = {false, true, false}});
    scene.join({BallJoint{}, bob});
    const auto energy = [&] {
        return 5 * length_squared(scene[bob].velocity) + 0.5 * length_squared(scene[bob].angular_velocity) +
               10 * gravity * scene[bob].position.y;
    };
    scene.run(1);
    const double first = energy();
    scene.run(ticks(3), [&] {
        EXPECT_TRUE(near(scene[bob].position, rotate(scene[bob].rotation, start), 1e-3));
        EXPECT_EQ(scene[bob].angular_velocity.y, 0);
    });
    EXPECT_NEAR(energy(), first, 0.2);
}

TEST_P(JointedBodies, AServoSagsByItsBodysNewMass) {
    TestScene scene(at_rate());
    const BodyId lift = scene.add({.shape = cube(0.5F), .mass = 100});
    const JointId joint = scene.join({SliderJoint{{}, y_axis, {}, servo(0, 1e4F, 2000)}, lift});
    scene.run(ticks(3));
    redefine(scene, lift, [](BodyDef& def) { def.mass = 10; });
    scene.run(ticks(3));
    EXPECT_NEAR(state_of(scene, joint).position, -10 * gravity / 1e4, 1e-3);
    EXPECT_NEAR(state_of(scene, joint).force, 10 * gravity, 0.1);
}

TEST_P(JointedBodies, AJointWithNoDynamicEndWaitsAndSurvivesARestore) {
    for (const Motion motion : {Motion::Static, Motion::Kinematic}) {
        TestScene scene(at_rate());
        const BodyId arm = add_arm(scene);
        const BodyId base =
            scene.add({.shape = ball(0.1F), .motion = Motion::Kinematic, .angular_velocity = {0, 0, 0.5F}});
        const JointId joint = scene.join({HingeJoint{{}, z_axis, {}, servo(0, 1e6F, 1e5F)}, arm, base});
        set_motion(scene, arm, motion);
        scene.run(ticks(1));
        EXPECT_TRUE(near(scene[arm].position, {1, 0, 0}, 1e-6));
        EXPECT_NEAR(state_of(scene, joint).position, -0.5, 1e-3);
        EXPECT_EQ(state_of(scene, joint).force, 0);

        bool exact = false;
        scene.world = must(World::restore(scene.world.save(), &exact));
        EXPECT_TRUE(exact);
        set_motion(scene, arm, Motion::Dynamic);
        scene.run(ticks(1));
        EXPECT_TRUE(near(scene[arm].position, {std::cos(1), std::sin(1), 0}, 0.06));
    }
}

TEST_P(JointedBodies, ACharacterCarriesWhatIsWeldedToIt) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId hero =
        scene.add({.shape = shape(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.3F}), .character = Character{}});
    const BodyId crate = scene.add({.shape = cube(0.3F), .position = {1, 1, 0}, .mass = 10});
    const JointId weld = scene.join({FixedJoint{{1, 1, 0}}, crate, hero});
    must(scene.world.move_character(hero, {2, 0, 0}));
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[crate].position, scene[hero].position + DVec3{1, 1, 0}, 0.01));
    EXPECT_NEAR(scene[hero].position.x, 2, 0.01);
    EXPECT_NEAR(state_of(scene, weld).force, 10 * gravity, 1);
}

}  // namespace
}  // namespace tumble::physics
