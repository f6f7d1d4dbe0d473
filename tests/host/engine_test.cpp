// Joints, queries, characters and large shapes, as clients reach them.

#include <gmock/gmock.h>

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

TEST(OverTheWire, AJointIsMadeDrivenSeenByALateJoinerAndBroken) {
    Rig rig(server::Scene{{.gravity = {}}});
    Seat& owner = rig.join(Transport::Udp);
    const BodyId wheel = owner.run(Spawn{ball("wheel", {0, 50, 0})}).body;
    const JointDef rail{.name = "rail", .a = wheel, .type = SliderJoint{{0, 50, 0}, {1, 0, 0}}, .break_force = 5000};
    const JointId joint = owner.run(AddJoint{rail}).joint;
    EXPECT_EQ(owner.run(SetMotor{"rail", 2, 1000}).error, "");

    Seat& late = rig.join(Transport::Tcp);
    rig.run(1s);
    const JointInfo* seen = late.client.replica().find_joint(joint);
    ASSERT_TRUE(seen);
    EXPECT_EQ(owner.client.replica().joints(), late.client.replica().joints());
    EXPECT_EQ(std::tuple(seen->name, seen->kind, seen->a, seen->owner),
              std::tuple("rail", JointKind::Slider, wheel, owner.client.player()));
    EXPECT_NEAR(late.body("wheel").state().velocity.x, 2, 0.02);

    owner.run(Force{wheel, {0, -10'000, 0}});
    EXPECT_TRUE(rig.run_until([&] { return late.client.replica().joints().empty(); }));
    EXPECT_THAT(late.events, testing::Contains(testing::Field(&Event::joint, joint)));
}

TEST(OverTheWire, AHeightFieldIsSpawnedSeenAndQueried) {
    Rig rig({}, {.policy = {.spawn_fixed = server::Rank::Player, .max_size = 200}});
    Seat& seat = rig.join(Transport::Udp);
    const HeightField ground{std::vector(100, std::vector(100, 2.0F))};
    const BodyId id = seat.run(Spawn{{.name = "ground", .shape = ground}}).body;
    const Hit hit = seat.run(RayCast{{50, 10, 50}, {50, 0, 50}}).hit.value_or(Hit{});
    EXPECT_EQ(hit.body, id);
    EXPECT_NEAR(hit.t, 0.8, 1e-5);
    EXPECT_THAT(seat.run(Overlap{Sphere{1}, {5, 2.5, 5}}).bodies, testing::ElementsAre(id));
    ASSERT_TRUE(rig.run_until([&] { return seat.sees("ground"); }));
    EXPECT_EQ(seat.body("ground").info.shape, Shape(ground));
}

TEST(OverTheWire, OnlyItsOwnerWalksACharacterAndAllSeeItJump) {
    Rig rig(scene_with_floor());
    Seat& owner = rig.join(Transport::Udp);
    Seat& other = rig.join(Transport::Udp);
    owner.run(Spawn{{.name = "hero", .shape = Capsule{{0, 0.3, 0}, {0, 1.5, 0}, 0.3}, .character = Character{}}});
    EXPECT_THAT(other.run(Move{"hero", {1, 0, 0}}).error, testing::HasSubstr("owned by another player"));
    EXPECT_EQ(owner.run(Move{"hero", {3, 0, 0}}).error, "");
    rig.run(1s);
    const auto hero = [&] { return other.body("hero").state(); };
    EXPECT_TRUE(hero().grounded);
    EXPECT_NEAR(hero().velocity.x, 3, 0.02);
    owner.run(Move{"hero", {}, 5});
    EXPECT_TRUE(rig.run_until([&] { return hero().position.y > 1 && !hero().grounded; }));
    EXPECT_TRUE(rig.run_until([&] { return hero().grounded; }));
}

TEST(OverTheWire, ABodyThatLeavesTheBoundsLeavesTheReplica) {
    Rig rig(server::Scene{{.bounds = Bounds{{-9, -9, -9}, {9, 9, 9}}}});
    Seat& seat = rig.join(Transport::Udp);
    const BodyId id = seat.run(Spawn{ball("stray", {})}).body;
    ASSERT_TRUE(rig.run_until([&] { return !seat.events.empty() && !seat.sees("stray"); }));
    EXPECT_EQ(std::pair(seat.events[0].kind, seat.events[0].a), std::pair(EventKind::OutOfBounds, id));
}

}  // namespace
}  // namespace tumble::test
