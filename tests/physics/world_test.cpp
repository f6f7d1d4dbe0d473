#include <limits>

#include "server/physics/history.hpp"
#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T>
std::string refused_field(const Result<T>& result) {
    return result ? "(accepted)" : result.error().field;
}

TEST(Refusals, NameTheFieldOfAShape) {
    EXPECT_EQ(refused_field(make_shape(Sphere{-1})), "radius");
    EXPECT_EQ(refused_field(make_shape(Box{{1, not_a_number, 1}})), "half_extents");
    EXPECT_EQ(refused_field(make_shape(Plane{{}, 0})), "normal");
    EXPECT_EQ(refused_field(make_shape(Hull{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}})), "points");
    EXPECT_EQ(refused_field(make_shape(Hull{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}})), "points");
    EXPECT_EQ(refused_field(make_shape(Hull{})), "points");
    EXPECT_EQ(refused_field(make_shape(Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 3}}})), "triangles[0]");
    EXPECT_EQ(refused_field(make_shape(HeightField{{{0, 0}, {0}}})), "heights[1]");
    EXPECT_EQ(refused_field(make_shape(Compound{{{Sphere{1}}, {Cylinder{1, 0}}}})), "children[1].shape.half_height");
    EXPECT_EQ(refused_field(make_shape(Compound{{{Plane{}}}})), "children[0].shape.type");
}

TEST(Refusals, NameTheFieldOfABodyOrAJointAndChangeNothing) {
    TestScene scene;
    World& world = scene.world;
    const BodyId floor = scene.add_floor(), body = scene.add({.shape = ball(1), .position = {0, 1, 0}});
    const std::uint64_t before = world.hash();

    EXPECT_EQ(refused_field(world.add_body({})), "shape");
    EXPECT_EQ(refused_field(world.add_body({.shape = ball(1), .position = {1e300, 0, 0}})), "position");
    EXPECT_EQ(refused_field(world.add_body({.shape = ball(1), .mass = 0})), "mass");
    EXPECT_EQ(refused_field(world.add_body({.shape = ball(1), .mass = 1, .density = 1})), "mass");
    EXPECT_EQ(refused_field(world.add_body({.shape = flat_grid(1, 1), .motion = Motion::Dynamic})), "motion");
    EXPECT_EQ(refused_field(world.add_body({.shape = shape(Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}})})), "shape.points");
    EXPECT_EQ(refused_field(world.edit_body(body, {.position = DVec3{}, .rotation = Quat{0, 0, 0, 1.02F}})),
              "rotation");
    EXPECT_EQ(refused_field(world.edit_body(floor, {.velocity = DVec3{1, 0, 0}})), "velocity");
    EXPECT_EQ(refused_field(world.apply_force(body, {not_a_number, 0, 0})), "force");
    EXPECT_EQ(refused_field(world.apply_torque(body, {1, 0, 0}, 0)), "ticks");
    EXPECT_EQ(refused_field(world.apply_impulse(floor, {1, 0, 0})), "body");
    EXPECT_EQ(refused_field(world.add_joint({BallJoint{}, body, body})), "b");
    EXPECT_EQ(refused_field(world.add_joint({BallJoint{}, floor})), "a");
    EXPECT_EQ(refused_field(world.add_joint({HingeJoint{}, body})), "axis");
    EXPECT_EQ(refused_field(world.add_joint({SliderJoint{{}, {1, 0, 0}, Range{1, 0}}, body})), "limits");
    EXPECT_EQ(refused_field(World::create({.tick_rate = 0})), "tick_rate");
    EXPECT_EQ(world.hash(), before);
}

TEST(Filters, CanBeConstantsAndCanAskAboutEachBody) {
    TestScene scene;
    const BodyId upper = scene.fix(cube(1), {0, 3, 0}), lower = scene.fix(cube(1));
    constexpr QueryFilter first_layer{.mask = 1};
    EXPECT_EQ(must(scene.world.ray_cast({0, 9, 0}, {}, first_layer)).value().body, upper);
    QueryFilter all_but_upper = first_layer;
    all_but_upper.accept = [upper](BodyId body) { return body != upper; };
    EXPECT_EQ(must(scene.world.ray_cast({0, 9, 0}, {}, all_but_upper)).value().body, lower);
}

TEST(Filters, AMomentOutsideTheHistoryMeansTheNearestInIt) {
    // The ball moves 1 m in each tick, and the ticks from 15 to 20 are kept.
    TestScene scene(weightless);
    scene.add({.shape = ball(0.25F), .velocity = {60, 0, 0}});
    History kept(scene.world, 5), no_ticks(scene.world, 0);
    scene.run(20, [&] { kept.record(scene.world), no_ticks.record(scene.world); });
    const auto cast_at = [&](double x, const History& past, double moment) {
        return scene.world.ray_cast_all({x, 1, 0}, {x, -1, 0}, {.past = &past, .moment = moment});
    };
    EXPECT_EQ(must(cast_at(15, kept, 2.5)).size(), 1U);
    EXPECT_EQ(must(cast_at(15, kept, -1e300)).size(), 1U);
    EXPECT_EQ(must(cast_at(20, kept, 1e300)).size(), 1U);
    EXPECT_TRUE(must(cast_at(3, no_ticks, 3)).empty());
    EXPECT_EQ(refused_field(cast_at(15, kept, not_a_number)), "moment");
}

TEST(Ids, AStaleOneNeverReachesTheSlotsNextOwner) {
    TestScene scene(weightless);
    const BodyId first = scene.add({.shape = ball(1)});
    must(scene.world.apply_force(first, {1e4F, 0, 0}, {}, 100));
    must(scene.world.remove_body(first));
    const BodyId second = scene.add({.shape = ball(1)});
    ASSERT_EQ(second.slot, first.slot);
    EXPECT_FALSE(scene.world.apply_impulse(first, {1e4F, 0, 0}));
    EXPECT_FALSE(scene.world.remove_body(first));
    scene.run(1);
    EXPECT_EQ(scene[second].velocity, DVec3{});
    EXPECT_THAT(scene.world.changed_bodies(), testing::ElementsAre(second));
}

TEST(Bodies, AreListedOldestFirst) {
    TestScene scene;
    const BodyId gone = scene.add({.shape = ball(1)}), older = scene.add({.shape = ball(1)});
    must(scene.world.remove_body(gone));
    const BodyId younger = scene.add({.shape = ball(1)});
    EXPECT_THAT(scene.world.bodies(), testing::ElementsAre(older, younger));
}

TEST(Bodies, ARotationNearUnitLengthIsNormalised) {
    TestScene scene;
    const Quat rotation = scene[scene.add({.shape = ball(1), .rotation = {0, 0.71F, 0, 0.71F}})].rotation;
    EXPECT_NEAR(rotation.y, std::sqrt(0.5), 1e-6);
}

}  // namespace
}  // namespace tumble::physics
