#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

class JointValidation : public testing::Test {
protected:
    /// The field at fault in a call, which must have changed nothing.
    template <class Call>
    std::string fault(const Call& call) {
        const std::uint64_t before = scene_.world.hash();
        const auto result = call();
        if (result) return "";
        EXPECT_EQ(scene_.world.hash(), before);
        return result.error().field;
    }

    std::string adding(const decltype(JointDef::type)& type, std::optional<float> break_torque = {}) {
        return fault([&] { return scene_.world.add_joint({type, body_, {}, {}, break_torque}); });
    }

    std::string editing(const decltype(JointDef::type)& type, const MotorEdit& edit) {
        const JointId joint = scene_.join({type, body_});
        return fault([&] { return scene_.world.edit_motor(joint, edit); });
    }

    TestScene scene_;
    BodyId body_ = add_rotor(scene_);
};

TEST_F(JointValidation, ADefinitionIsRefusedByThePathOfItsField) {
    EXPECT_EQ(adding(FixedJoint{}, -1), "break_torque");
    EXPECT_EQ(adding(HingeJoint{{}, x_axis, {}, servo(not_a_number, 1, 1)}), "motor.target");
    EXPECT_EQ(adding(SliderJoint{{}, x_axis, {}, servo(0, -1, 1)}), "motor.stiffness");
    EXPECT_EQ(adding(BallJoint{.motor = BallMotor{{0, 0, 0, 0}}}), "motor.target");
    EXPECT_EQ(adding(BallJoint{.motor = BallMotor{.damping = -1}}), "motor.damping");
    EXPECT_EQ(adding(GenericJoint{.rotation = {1, 1, 1, 1}}), "rotation");
    EXPECT_EQ(adding(GenericJoint{.linear = {JointAxis{Range{1, 0}}}}), "linear.x.limits");
    EXPECT_EQ(adding(GenericJoint{.angular = {std::nullopt, JointAxis{{}, Motor{0, -1}}}}),
              "angular.y.motor.max_force");
}

TEST_F(JointValidation, AnEditMustSuitItsJoint) {
    const HingeJoint hinge{{}, x_axis};
    EXPECT_EQ(editing(hinge, {.speed = 1e9F, .max_force = 5}), "motor.speed");
    EXPECT_EQ(editing(hinge, {.stiffness = 5, .damping = not_a_number}), "motor.damping");
    EXPECT_EQ(editing(hinge, {.target_rotation = Quat{}}), "motor.target");
    EXPECT_EQ(editing(hinge, {.axis = GenericAxis::AngularX}), "axis");
    EXPECT_EQ(editing(FixedJoint{}, {}), "joint");
    EXPECT_EQ(editing(DistanceJoint{}, {}), "joint");
    EXPECT_EQ(editing(BallJoint{}, {.target = 1}), "motor.target");
    EXPECT_EQ(editing(BallJoint{}, {.speed = 1}), "motor.speed");
    EXPECT_EQ(editing(BallJoint{}, {.target_rotation = Quat{1, 1, 1, 1}}), "motor.target");
    EXPECT_EQ(fault([&] { return scene_.world.edit_motor({99, 1}, {}); }), "joint");
    EXPECT_EQ(fault([&] { return scene_.world.joint_state({99, 1}); }), "joint");
}

TEST_F(JointValidation, AnEditOfAGenericJointNeedsAnAxisUnlessThatIsPlain) {
    const JointAxis free, driven{{}, Motor{1, 1}};
    EXPECT_EQ(editing(GenericJoint{.linear = {free}}, {.speed = 2}), "");
    EXPECT_EQ(editing(GenericJoint{.linear = {free, driven}}, {.speed = 2}), "");
    EXPECT_EQ(editing(GenericJoint{.linear = {free, free}}, {.speed = 2}), "axis");
    EXPECT_EQ(editing(GenericJoint{.linear = {driven, driven}}, {.speed = 2}), "axis");
    EXPECT_EQ(editing(GenericJoint{.linear = {free}}, {.axis = GenericAxis::LinearY}), "axis");
    EXPECT_EQ(editing(GenericJoint{.linear = {free}}, {.axis = GenericAxis{6}}), "axis");
}

}  // namespace
}  // namespace tumble::physics
