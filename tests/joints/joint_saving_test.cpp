#include "server/physics/saved_world.hpp"
#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

/// Adds two ragdolls and one joint of each other kind that has a motor. The last is a free hinge.
std::vector<JointId> add_machines(TestScene& scene) {
    scene.add_floor();
    std::vector<JointId> joints = Ragdoll(scene, {rotation_by({0.4F, 0, 0.2F}), 500, 20, 60}, {4, 0.5, 0}).joints;
    const Ragdoll other(scene, {rotation_by({0, 0.3F, 0.6F}), 3000, 50, 200}, {4.3, 2.5, 0});
    const auto add = [&](double z) {
        return scene.add(
            {.shape = block(0.5F, 0.1F, 0.2F), .position = {0.4, 2, z}, .angular_velocity = {1, 20, 3}, .mass = 2});
    };
    const JointAxis sprung{Range{-0.5F, 0.5F}, servo(-0.7F, 30, 0.1F, 25)}, driven{{}, Motor{9, 5}};
    const BodyId first = add(0);
    joints.push_back(
        scene.join({GenericJoint{{0, 2, 0}, rotation_by({1, 0, 0}), {sprung}, {sprung, driven, sprung}}, first}));
    joints.push_back(
        scene.join({SliderJoint{{0, 2, 1}, z_axis, {}, servo(0.2F, 50, 1)}, add(1), first, {}, 1e4F, true}));
    joints.push_back(scene.join({HingeJoint{{0, 2, 4}, y_axis, {}, servo(-8, 2, 0.1F)}, add(4)}));
    joints.push_back(scene.join({HingeJoint{{0.4, 2, 8}, y_axis}, add(8)}));
    return joints;
}

std::vector<float> readings(const World& world, const std::vector<JointId>& joints) {
    std::vector<float> all;
    for (const JointId joint : joints) {
        const JointState state = must(world.joint_state(joint));
        all.insert(all.end(), {state.position, state.speed, state.force, state.torque});
    }
    return all;
}

TEST(JointSaving, ARestoredWorldGoesOnBitForBit) {
    TestScene scene;
    const std::vector<JointId> joints = add_machines(scene);
    for (int round = 0; round < 6; ++round) {
        bool exact = false;
        World restored = must(World::restore(scene.world.save(), &exact));
        ASSERT_TRUE(exact);
        EXPECT_EQ(readings(restored, joints), readings(scene.world, joints));
        for (World* world : {&scene.world, &restored}) {
            must(world->edit_motor(joints[round], {.target_rotation = rotation_by({0.1F, 0.2F, -0.5F})}));
            for (int tick = 0; tick < 17; ++tick) world->step();
        }
        ASSERT_EQ(restored.hash(), scene.world.hash()) << round;
    }
}

TEST(JointSaving, WithoutTheCacheAHingeKeepsItsTurns) {
    TestScene scene;
    const JointId hinge = add_machines(scene).back();
    scene.run(30);
    SavedWorld saved = scene.world.save();
    saved.cache.clear();
    scene.world = must(World::restore(saved));
    scene.run(30);
    EXPECT_NEAR(state_of(scene, hinge).position, 20, 0.01);
}

TEST(JointSaving, AMachineMovesAlikeAloneAndBesideOthers) {
    const auto run = [](int others) {
        TestScene scene(weightless);
        std::vector<Ragdoll> dolls;
        for (int i = 0; i <= others; ++i) {
            const auto strength = static_cast<float>(1 + 3 * i);
            dolls.emplace_back(scene, BallMotor{rotation_by({0.5F, 0.2F, 0}), 100 * strength, 5, 8 * strength},
                               DVec3{5.0 * i, 0, 0});
        }
        scene.run(30);
        return readings(scene.world, dolls[0].joints);
    };
    EXPECT_EQ(run(0), run(5));
}

TEST(JointSaving, TheHashCoversEverySettingOfAMotor) {
    TestScene scene;
    const std::vector<JointId> joints = add_machines(scene);
    const auto changes_hash = [&](JointId joint, const MotorEdit& edit) {
        const std::uint64_t before = scene.world.hash();
        must(scene.world.edit_motor(joint, edit));
        return scene.world.hash() != before;
    };
    EXPECT_TRUE(changes_hash(joints[0], {.target_rotation = Quat{}}));
    EXPECT_TRUE(changes_hash(joints[0], {.max_force = 1}));
    EXPECT_TRUE(changes_hash(joints[11], {.speed = 1, .axis = GenericAxis::AngularY}));
    EXPECT_TRUE(changes_hash(joints[12], {.target = 1}));
    EXPECT_TRUE(changes_hash(joints[12], {.stiffness = 1}));
    EXPECT_TRUE(changes_hash(joints[13], {.damping = 1}));
}

TEST(JointSaving, ADamagedJointIsRefusedByName) {
    TestScene scene;
    add_machines(scene);
    const auto fault = [&](SavedJoint::Kind kind, const auto& damage) {
        SavedWorld saved = scene.world.save();
        damage(*std::ranges::find(saved.joints, kind, &SavedJoint::kind));
        const Result<World> restored = World::restore(saved);
        return restored ? "" : restored.error().field.substr(restored.error().field.find('.') + 1);
    };
    using enum SavedJoint::Kind;
    EXPECT_EQ(fault(Generic, [](SavedJoint& joint) { joint.axes.pop_back(); }), "axes");
    EXPECT_EQ(fault(Generic, [](SavedJoint& joint) { joint.axes[5].damping = -1; }), "damping");
    EXPECT_EQ(fault(Ball, [](SavedJoint& joint) { joint.ball_motor->target.w = 9; }), "motor.target");
    EXPECT_EQ(fault(Ball, [](SavedJoint& joint) { joint.freedoms[0].motor.max_force = 1; }), "max_force");
    EXPECT_EQ(fault(Hinge, [](SavedJoint& joint) { joint.break_torque = -1; }), "break_torque");
}

}  // namespace
}  // namespace tumble::physics
