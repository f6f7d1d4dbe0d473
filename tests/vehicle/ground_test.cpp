#include "tests/vehicle/cars.hpp"

namespace tumble::physics {
namespace {

class WheelGround : public AtTickRate {};
RUN_AT_EACH_TICK_RATE(WheelGround);

/// Grounds whose tops are y = 0 along the X axis, from -30 to 30 m.
std::vector<BodyDef> level_grounds() {
    const auto fixed = [](const ShapeRef& ground, DVec3 position) {
        return BodyDef{.shape = ground, .motion = Motion::Static, .position = position};
    };
    Compound slabs, rails;
    for (int i = -15; i < 15; ++i) slabs.children.push_back({Box{{1, 1, 3}}, {2.0F * static_cast<float>(i) + 1, 0, 0}});
    for (const float z : {-0.8F, 0.8F}) rails.children.push_back({Capsule{{-30, 0, z}, {30, 0, z}, 1}, {}});
    const HeightField field{.heights = std::vector(61, std::vector(61, 0.0F)), .cell_size = 1};
    return {fixed(flat_grid(86, 0.7F), {0, 0, 0.1}),
            fixed(shape(field), {-30, 0, -30}),
            fixed(shape(Hull{corners_of({30, 1, 5})}), {0, -1, 0}),
            fixed(shape(Cylinder{30, 30}), {0, -30, 0}),
            fixed(shape(slabs), {0, -1, 0}),
            fixed(shape(rails), {0, -1, 0})};
}

TEST_P(WheelGround, EveryLevelShapeIsSmoothAtSpeed) {
    int kind = 0;
    for (const BodyDef& ground : level_grounds()) {
        SCOPED_TRACE(kind++);
        TestScene scene(at_rate());
        scene.add(ground);
        const BodyId body = scene.add(car({-22, ride_height, 0}, {30, 0, 0}));
        EXPECT_LT(peak(scene, 1.5, [&] { return std::abs(scene[body].position.y - ride_height); }), 5e-4);
        EXPECT_TRUE(near(scene[body].velocity, {30, 0, 0}, 0.02));
    }
}

TEST_P(WheelGround, AMeshOfTinyTrianglesIsSmoothToo) {
    TestScene scene(at_rate());
    scene.fix(flat_grid(140, 0.04F));
    const BodyId body = scene.add(car({-1, ride_height, 0}, {8, 0, 0}));
    EXPECT_LT(peak(scene, 0.25, [&] { return std::abs(scene[body].position.y - ride_height); }), 5e-4);
}

TEST_P(WheelGround, AFastCarTakesAKerbAlikeWhereverTheTickFalls) {
    const ShapeRef box = block(35, 0.05F, 5), hull = shape(Hull{corners_of({35, 0.05F, 5})});
    std::vector<double> rises;
    for (int k = 0; k < 8; ++k) {
        Road road(at_rate());
        road.fix(k % 2 == 0 ? box : hull, {40 + 0.19 * k, 0.05, 0}, 1);
        const BodyId body = road.add(car({0, ride_height, 0}, {30, 0, 0}));
        rises.push_back(peak(road, 2, [&] { return road[body].position.y - ride_height; }));
        EXPECT_TRUE(near(road[body].velocity, {29.5, 0, 0}, 0.5));
        EXPECT_NEAR(road[body].position.y, ride_height + 0.1, 0.002);
    }
    // A step of 0.1 m under springs with half the critical damping overshoots by under a third.
    EXPECT_LT(std::ranges::max(rises), 0.133);
    EXPECT_LT(std::ranges::max(rises) - std::ranges::min(rises), 0.01);
}

TEST_P(WheelGround, AKerbHigherThanTheSpringsHaveRoomForDoesNotThrowIt) {
    for (int k = 0; k < 4; ++k) {
        Road road(at_rate());
        road.fix(block(50, 0.1F, 9), {55 + 0.19 * k, 0.1, 0}, 1);
        const BodyId body = road.add(car({0, ride_height, 0}, {30, 0, 0}));
        EXPECT_LT(peak(road, 2, [&] { return road[body].position.y - ride_height; }), 0.4);
        EXPECT_GT(road[body].velocity.x, 27);
    }
}

TEST_P(WheelGround, AWheelIsRoundOnAnEdgeAndBridgesANarrowGap) {
    TestScene scene(at_rate());
    scene.fix(block(5, 1, 3), {0, -1, 0});
    scene.fix(block(5, 1, 3), {10.3, -1, 0});
    const BodyId body = scene.add(car({5.15 - wheelbase / 2, ride_height, 0}));
    scene.run(ticks(3));
    const double dip = wheel_radius - std::sqrt(wheel_radius * wheel_radius - 0.15 * 0.15);
    EXPECT_NEAR(scene[body].position.y, ride_height - dip / 2, 0.003);
}

TEST_P(WheelGround, ItClimbsALogAndAStone) {
    Road road(at_rate());
    road.fix(shape(Capsule{{0, 0, -2}, {0, 0, 2}, 0.1F}), {3, 0, 0}, 1);
    road.fix(ball(0.1F), {8, 0, 0.8}, 1);
    const BodyId body = road.add(car({0, ride_height, 0}, {3, 0, 0}));
    drive(road, body, {.throttle = 0.1F});
    EXPECT_NEAR(peak(road, 4, [&] { return road[body].position.y - ride_height; }), 0.05, 0.025);
    EXPECT_GT(road[body].position.x, 11);
}

TEST_P(WheelGround, WheelsIgnoreWhatTheChassisDoesAndCharacters) {
    const BodyDef slab{.shape = block(3, 0.05F, 3), .motion = Motion::Static, .position = {0, 0.05, 0}};
    std::vector<BodyDef> ghosts(6, slab);
    ghosts[0].trigger = true, ghosts[1].mask = 4, ghosts[2].group = 7, ghosts[3].enabled = false;
    ghosts[4].one_way = {0, -1, 0};
    ghosts[5] = {.shape = ball(0.06F), .position = {wheelbase / 2, 0.06, 0.8}, .character = Character{}};
    Road road(at_rate());
    for (const BodyDef& ghost : ghosts) road.add(ghost);
    BodyDef def = car();
    def.group = 7, def.layer = 3;
    const BodyId body = road.add(def);
    const BodyId towed =
        road.add({.shape = cube(0.05F), .position = {-wheelbase / 2, 0.05, 0.8}, .mass = 0.01F, .mask = 2});
    road.join({BallJoint{{-wheelbase / 2, 0.05, 0.8}}, towed, body});
    road.run(ticks(1));
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(wheel_of(road, body, i).travel, car_sag, 0.002);
}

TEST_P(WheelGround, AOneWayPlatformHoldsItFromAboveOnly) {
    Road road(at_rate());
    road.add({.shape = block(5, 0.05F, 5), .motion = Motion::Static, .position = {0, 1.95, 0}, .one_way = {0, 1, 0}});
    const BodyId body = road.add(car({0, 1, 0}, {0, 8, 0}));
    EXPECT_NEAR(peak(road, 4, [&] { return road[body].position.y; }), 1 + 64 / (2 * gravity), 0.01);
    EXPECT_NEAR(road[body].position.y, 2 + ride_height, 0.002);
}

TEST_P(WheelGround, EachWheelHasTheFrictionOfItsOwnMaterial) {
    const Compound ice_and_road{{{.shape = Box{{10, 1, 3}}, .friction = 0}, {Box{{20, 1, 3}}, {30, 0, 0}}}};
    TestScene scene(at_rate());
    scene.fix(shape(ice_and_road), {0, -1, 0}, 0.25F);
    const BodyId body = scene.add(car({0, ride_height, 0}, {10, 0, 0}));
    drive(scene, body, {.brake = 1});
    scene.run(ticks(0.8));
    EXPECT_NEAR(scene[body].velocity.x, 10, 0.001);
    scene.run(ticks(4));
    EXPECT_NEAR(scene[body].position.x, 10 + 100 / (2 * 0.5 * sliding_grip * gravity), 0.25);
}

TEST_P(WheelGround, ACarThatCoastsInAHalfPipeGainsNoHeight) {
    TestScene scene(at_rate());
    scene.fix(grid(60, 0.5F, [](float x, float) { return x * x / 40; }), {}, 1);
    BodyDef def = car({0, ride_height + 0.04, 0.1}, {7, 0, 0});
    const BodyId body = scene.add(def);
    const auto height = [&] { return scene[body].position.y; };
    const double first = peak(scene, 4.6, height);
    scene.run(ticks(14));
    const double last = peak(scene, 5, height);
    EXPECT_NEAR(first - def.position.y, rolling_mass * 49 / (2 * gravity), 0.15);
    EXPECT_LT(last, first);
    EXPECT_GT(last, 0.9 * first);
}

TEST_P(WheelGround, ABeltCarriesABrakedCarAndSpinsTheWheelsOfAFreeOne) {
    TestScene scene(at_rate());
    scene.add(
        {.shape = block(50, 1, 9), .motion = Motion::Static, .position = {0, -1, 0}, .surface_velocity = {2, 0, 0}});
    const BodyId braked = scene.add(car()), free = scene.add(car({0, ride_height, 4}));
    drive(scene, braked, {.brake = 1});
    scene.run(ticks(3));
    EXPECT_TRUE(near(scene[braked].velocity, {2, 0, 0}, 0.005));
    EXPECT_NEAR(wheel_of(scene, free, 0).spin * wheel_radius, -2, 0.07);
}

TEST_P(WheelGround, ItPushesBackOnADeckThatWasAsleep) {
    TestScene scene(at_rate());
    const BodyId deck = scene.add({.shape = block(30, 0.1F, 3), .position = {0, -0.1, 0}, .mass = 2400, .friction = 1});
    scene.join({SliderJoint{.axis = {1, 0, 0}}, deck});
    const BodyId body = scene.add(car());
    scene.run(ticks(2));
    ASSERT_TRUE(scene[deck].asleep);
    drive(scene, body, {.throttle = 1});
    scene.run(ticks(2));
    EXPECT_GT(scene[body].velocity.x, 6.5);
    EXPECT_NEAR(scene[body].velocity.x + 2 * scene[deck].velocity.x, 0, 0.005);
}

TEST_P(WheelGround, ItKeepsItsPlaceOnAFerryAndOnATurntable) {
    const BodyDef ferry{.shape = block(9, 0.5F, 9), .motion = Motion::Kinematic, .velocity = {6, 0.5, 3}};
    const BodyDef table{.shape = block(9, 0.5F, 9), .motion = Motion::Kinematic, .angular_velocity = {0, 0.8F, 0}};
    for (const BodyDef& def : {ferry, table}) {
        TestScene scene(at_rate());
        const BodyId carrier = scene.add(def), body = scene.add(car({0, 0.5 + ride_height, 4}, def.velocity));
        drive(scene, body, {.brake = 1});
        scene.run(ticks(4));
        const DVec3 place = seen_from(scene[carrier], scene[body]);
        scene.run(ticks(6));
        EXPECT_TRUE(near(seen_from(scene[carrier], scene[body]), place, 0.002));
        EXPECT_NEAR(place.y, 0.5 + ride_height, 0.003);
    }
}

TEST_P(WheelGround, ItTipsASeesawAndDrivesOffIt) {
    Road road(at_rate());
    const Quat tilt = rotation_by({0, 0, 0.1F});
    const BodyId plank =
        road.add({.shape = block(6, 0.03F, 2), .position = {9, 0.63, 0}, .rotation = tilt, .mass = 200, .friction = 1});
    road.join({HingeJoint{.anchor = {9, 0.63, 0}, .axis = {0, 0, 1}}, plank});
    const BodyId body = road.add(car({0, ride_height, 0}, {4, 0, 0}));
    drive(road, body, {.throttle = 0.15F});
    EXPECT_LT(peak(road, 6, [&] { return road[body].position.y; }), 1.55);
    EXPECT_NEAR(turn_of(road[plank].rotation).z, -0.1, 0.02);
    EXPECT_GT(road[body].position.x, 18);
    EXPECT_NEAR(road[body].position.y, ride_height, 0.02);
}

TEST_P(WheelGround, ItRestsOnLightBoxesAndDrivesOverThem) {
    Road road(at_rate());
    const BodyDef def = car({0, ride_height + 0.1, 0});
    const auto add_box = [&](double x, double z) {
        return road.add({.shape = block(0.3F, 0.05F, 0.3F), .position = {x, 0.05, z}, .mass = 5, .friction = 1});
    };
    std::vector<BodyId> boxes;
    for (const Wheel& wheel : def.vehicle->wheels) boxes.push_back(add_box(wheel.position.x, wheel.position.z));
    for (int i = 0; i < 8; ++i) boxes.push_back(add_box(4 + i, i % 2 == 0 ? -0.8 : 0.8));
    const BodyId body = road.add(def);
    drive(road, body, {.brake = 1});
    road.run(ticks(3));
    EXPECT_TRUE(near(road[body].position, def.position, 0.01));
    EXPECT_TRUE(road[body].asleep);

    drive(road, body, {.throttle = 0.5F});
    const double fastest_box = peak(road, 5, [&] {
        double most = 0;
        for (const BodyId box : boxes) most = std::max(most, length(road[box].velocity));
        return most;
    });
    EXPECT_GT(road[body].position.x, 11.3 + wheelbase / 2);
    EXPECT_LT(fastest_box, road[body].velocity.x);
    EXPECT_GT(uprightness(road[body]), 0.99);
}

TEST_P(WheelGround, ATruckCarriesACar) {
    Road road(at_rate());
    BodyDef flatbed = car({0, unloaded_height, 0});
    flatbed.shape = block(3, 0.15F, 1.2F), flatbed.friction = 1;
    for (Wheel& wheel : flatbed.vehicle->wheels) wheel.stiffness *= 2, wheel.damping *= 2;
    const BodyId truck = road.add(flatbed), load = road.add(car({0, 0.85 + unloaded_height, 0}));
    drive(road, load, {.brake = 1});
    road.run(ticks(5));
    EXPECT_NEAR(road[truck].position.y, ride_height, 0.002);
    EXPECT_TRUE(road[load].asleep);
    drive(road, truck, {.throttle = 1});
    road.run(ticks(4));
    EXPECT_NEAR(road[load].velocity.x, 4 * 1500 / wheel_radius / ((1 + rolling_mass) * car_mass), 0.05);
    EXPECT_TRUE(near(seen_from(road[truck], road[load]), {0, 0.15 + ride_height, 0}, 0.02));
}

}  // namespace
}  // namespace tumble::physics
