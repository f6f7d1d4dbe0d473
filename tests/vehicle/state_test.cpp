#include <functional>

#include "server/physics/saved_world.hpp"
#include "server/physics/work_meter.hpp"
#include "server/physics/workers.hpp"
#include "tests/physics/rng.hpp"
#include "tests/vehicle/cars.hpp"

namespace tumble::physics {
namespace {

class Parking : public AtTickRate {};
RUN_AT_EACH_TICK_RATE(Parking);

TEST_P(Parking, AParkedCarWakesWhenItsDriverOrItsGroundChanges) {
    using Change = std::function<Result<void>(World&, BodyId car, BodyId ground)>;
    const std::vector<std::pair<Change, double>> changes_and_heights{
        {[](World& w, BodyId car, BodyId) { return w.drive(car, {.throttle = 0.001F}); }, 0},
        {[](World& w, BodyId, BodyId ground) { return w.remove_body(ground); }, -1},
        {[](World& w, BodyId, BodyId ground) { return w.edit_body(ground, {.enabled = false}); }, -1},
        {[](World& w, BodyId, BodyId ground) { return w.edit_body(ground, {.position = DVec3{0, -0.6, 0}}); }, -0.5},
        {[](World& w, BodyId, BodyId ground) { return w.edit_body(ground, {.velocity = DVec3{0, 0.01, 0}}); }, 0.03}};
    for (const auto& [change, height] : changes_and_heights) {
        TestScene scene(at_rate());
        scene.fix(shape(Plane{}), {0, -1, 0});
        const BodyId deck =
            scene.add({.shape = block(5, 0.1F, 5), .motion = Motion::Kinematic, .position = {0, -0.1, 0}});
        const BodyId body = scene.add(car());
        scene.run(ticks(1));
        drive(scene, body, {});
        ASSERT_TRUE(scene[body].asleep);
        must(change(scene.world, body, deck));
        EXPECT_FALSE(scene[body].asleep);
        scene.run(ticks(3));
        EXPECT_NEAR(scene[body].position.y, ride_height + height, 0.002);
    }
}

TEST_P(Parking, ALiftThatRisesThroughTheFloorPicksUpAParkedCar) {
    Road road(at_rate());
    const BodyId body = road.add(car());
    road.add(
        {.shape = block(3, 0.1F, 3), .motion = Motion::Kinematic, .position = {0, -0.5, 0}, .velocity = {0, 0.2, 0}});
    road.run(ticks(1.5));
    EXPECT_TRUE(road[body].asleep);
    road.run(ticks(1.5));
    EXPECT_NEAR(road[body].position.y, ride_height + 0.2, 0.002);
}

TEST_P(Parking, WhatACarStoodOnWakesWhenTheCarGoes) {
    TestScene scene(at_rate());
    const BodyId scales = scene.add({.shape = block(3, 0.1F, 3), .position = {0, -0.1, 0}, .mass = 400});
    scene.join({SliderJoint{.axis = {0, 1, 0}}, scales});
    must(scene.world.add_field(Spring{scales, {0, -0.1, 0}, 30'000, 4000}));
    const BodyId body = scene.add(car());
    scene.run(ticks(10));
    EXPECT_NEAR(scene[scales].position.y, -0.1 - 1600 * gravity / 30'000, 0.01);
    ASSERT_TRUE(scene[scales].asleep);
    must(scene.world.remove_body(body));
    scene.run(ticks(2));
    EXPECT_NEAR(scene[scales].position.y, -0.1 - 400 * gravity / 30'000, 0.01);
}

TEST_P(Parking, WheelsActOnlyWhileTheBodyIsDynamicAndEnabled) {
    Road road(at_rate());
    BodyDef fixed = car({0, ride_height, 5});
    fixed.motion = Motion::Static, fixed.mass = {};
    const BodyId statue = road.add(fixed), body = road.add(car());
    for (const BodyId driven : {statue, body}) drive(road, driven, {.throttle = 1});
    must(road.world.edit_body(body, {.enabled = false}));
    road.run(ticks(1));
    for (const BodyId driven : {statue, body}) {
        EXPECT_EQ(road[driven].position.x, 0);
        EXPECT_EQ(wheel_of(road, driven, 0).spin, 0);
    }
    must(road.world.edit_body(body, {.enabled = true}));
    road.run(ticks(1));
    EXPECT_NEAR(road[body].velocity.x, full_acceleration, 0.05);
}

TEST_P(Parking, ALiveEditKeepsTheControlsAndTheSettings) {
    Road road(at_rate());
    const BodyId body = road.add(car());
    const auto redefine = [&](const std::function<void(BodyDef&)>& change) {
        BodyDef def = road.world.definition(body);
        change(def);
        must(road.world.redefine_body(body, def));
    };
    drive(road, body, {.throttle = 0.5F});
    redefine([](BodyDef& def) { def.motion = Motion::Static, def.mass = {}; });
    road.run(ticks(1));
    EXPECT_EQ(road[body].position.x, 0);
    redefine([](BodyDef& def) { def.motion = Motion::Dynamic, def.mass = car_mass / 2; });
    road.run(ticks(2));
    const double speed = 2 * 750 / wheel_radius / (rolling_mass * car_mass / 2);
    EXPECT_NEAR(road[body].velocity.x, speed, 0.05);

    drive(road, body, {});
    redefine([](BodyDef& def) { def.vehicle->anti_roll_bars = {{FrontLeft, FrontRight, 9000}}; });
    road.run(ticks(2));
    EXPECT_NEAR(road[body].velocity.x, speed, 0.05);
    EXPECT_NEAR(road[body].position.y, unloaded_height - car_sag / 2, 0.002);

    redefine([](BodyDef& def) { def.vehicle = {}; });
    road.run(ticks(3));
    EXPECT_FALSE(road.world.vehicle(body));
    EXPECT_NEAR(road[body].position.y, 0.15, 0.002);
}

/// Cars with engines on hills, among loose bodies.
std::vector<BodyId> add_rally(TestScene& scene, int count) {
    scene.fix(grid(50, 2, [](float x, float z) { return 0.3F * std::sin(x / 3) * std::sin(z / 4); }), {}, 1);
    std::vector<BodyId> cars;
    for (int i = 0; i < count; ++i) {
        const int row = i / 6;
        BodyDef def = car({6.0 * (i % 6) - 20, 1.1, 4.0 * row - 15}, {i % 3 * 6.0, 0, 0});
        def.vehicle->engine = Engine{.max_torque = 250, .gears = {4, 3, 2}};
        def.vehicle->differentials = {{FrontLeft, FrontRight, 1, 0.3F}, {RearLeft, RearRight, 2, 1}};
        def.vehicle->anti_roll_bars = {{FrontLeft, FrontRight, 9000}};
        cars.push_back(scene.add(def));
        if (i % 4 == 0)
            scene.add({.shape = solids(0.12F)[i / 4 % 7].shape, .position = def.position + DVec3{3, -0.6, 0.8}});
    }
    return cars;
}

/// Drives at random, and returns the hash after each step.
std::vector<std::uint64_t> race(World& world, std::span<const BodyId> cars, int steps, int threads = 1) {
    Rng rng(static_cast<std::uint32_t>(world.tick()));
    Workers workers(threads);
    std::vector<std::uint64_t> hashes{world.hash()};
    for (int step = 0; step < steps; ++step) {
        for (const BodyId body : cars) {
            if (rng.one_in(30))
                must(world.drive(
                    body, {rng.one_in(4) ? -1.0F : 1.0F, rng.one_in(2) ? 0.7F : -0.3F, rng.one_in(5) ? 1.0F : 0}));
        }
        world.step(workers);
        hashes.push_back(world.hash());
    }
    return hashes;
}

TEST(VehicleState, ARestoredRallyGoesOnBitForBit) {
    TestScene scene;
    std::vector<BodyId> cars = add_rally(scene, 12);
    cars.resize(9);
    for (int round = 0; round < 8; ++round) {
        bool exact = false;
        World restored = must(World::restore(scene.world.save(), &exact));
        EXPECT_TRUE(exact);
        ASSERT_EQ(race(restored, cars, 37), race(scene.world, cars, 37)) << "round " << round;
    }
}

TEST(VehicleState, ThreadsDoNotChangeTheBits) {
    TestScene scene;
    const std::vector<BodyId> cars = add_rally(scene, 54);
    World copy = scene.world;
    EXPECT_EQ(race(copy, cars, 90, 2), race(scene.world, cars, 90));
}

TEST(VehicleState, WithoutTheCacheItKeepsItsControlsGearAndSpin) {
    Road road;
    BodyDef def = car();
    def.vehicle->engine = Engine{.max_torque = 150, .gears = {4, 2}};
    const BodyId body = road.add(def);
    drive(road, body, {.throttle = 1, .steer = 0.02F});
    road.run(300);
    SavedWorld saved = road.world.save();
    saved.cache.clear();
    World restored = must(World::restore(saved));
    EXPECT_EQ(restored.vehicle(body)->gear, 2);
    EXPECT_EQ(restored.vehicle(body)->wheels[1].spin, wheel_of(road, body, 1).spin);
    for (int step = 0; step < 60; ++step) restored.step(), road.world.step();
    EXPECT_TRUE(near(restored.state(body).position, road[body].position, 0.01));

    saved.bodies[1].vehicle->gear = 3;
    EXPECT_EQ(World::restore(saved).error().field, "bodies[1].vehicle.gear");
    saved.bodies[1].vehicle->wheels.pop_back();
    EXPECT_EQ(World::restore(saved).error().field, "bodies[1].vehicle.wheels");
}

TEST(VehicleState, TheHashCoversTheControls) {
    Road road;
    const BodyId body = road.add(car());
    const std::uint64_t before = road.world.hash();
    drive(road, body, {.handbrake = 1});
    EXPECT_NE(road.world.hash(), before);
}

/// Adds a body, and returns the work that is charged for it in one step.
auto work_of_first_step(TestScene& scene, const BodyDef& def) {
    WorkMeter meter;
    meter.assign(scene.add(def).slot, 7);
    meter.begin_step([](WorkMeter::Payer) { return WorkMeter::no_limit; });
    Workers alone;
    scene.world.step(alone, {}, &meter);
    return meter.bills().at(0).work;
}

TEST(VehicleState, EachWheelIsChargedToTheVehiclesPayer) {
    const auto bill_for = [](std::size_t wheels) {
        Road road;
        BodyDef def = car();
        def.vehicle->wheels.resize(wheels, def.vehicle->wheels[0]);
        return work_of_first_step(road, def);
    };
    EXPECT_GT(bill_for(64), 8 * bill_for(4));
}

TEST(VehicleState, AHugeWheelOnAFineMeshDoesBoundedWork) {
    const auto bill_on = [](std::uint32_t cells) {
        TestScene scene;
        scene.fix(flat_grid(cells, 40 / static_cast<float>(cells)));
        BodyDef def = car({0, 20, 0});
        def.vehicle->wheels = {{.radius = 20, .width = 40}};
        return work_of_first_step(scene, def);
    };
    // Four times the triangles.
    EXPECT_LT(bill_on(200), bill_on(100) * 5 / 4);
}

TEST(VehicleChecks, BadSettingsAreRefusedByName) {
    const std::vector<std::pair<std::string, std::function<void(Vehicle&)>>> faults{
        {"forward", [](Vehicle& v) { v.forward = {0, 1, 0}; }},
        {"wheels", [](Vehicle& v) { v.wheels.clear(); }},
        {"wheels", [](Vehicle& v) { v.wheels.resize(65, v.wheels[0]); }},
        {"wheels[2].radius", [](Vehicle& v) { v.wheels[2].radius = 0; }},
        {"wheels[1].stiffness", [](Vehicle& v) { v.wheels[1].stiffness = std::nanf(""); }},
        {"wheels[0].max_steer", [](Vehicle& v) { v.wheels[0].max_steer = 30; }},
        {"wheels[3].inertia", [](Vehicle& v) { v.wheels[3].inertia = 0; }},
        {"engine.idle_rpm", [](Vehicle& v) { v.engine = Engine{.idle_rpm = 7000}; }},
        {"engine.gears[1]", [](Vehicle& v) { v.engine = Engine{.gears = {2, 3}}; }},
        {"engine.torque_curve[0]", [](Vehicle& v) { v.engine = Engine{.torque_curve = {200}}; }},
        {"differentials[0].right", [](Vehicle& v) { v.differentials = {{0, 4}}; }},
        {"differentials", [](Vehicle& v) { v.engine = Engine{}, v.differentials = {{0, 1, 0}}; }},
        {"anti_roll_bars[0].right", [](Vehicle& v) { v.anti_roll_bars = {{1, 1}}; }}};
    Road road;
    const std::uint64_t before = road.world.hash();
    for (const auto& [field, spoil] : faults) {
        BodyDef def = car();
        spoil(*def.vehicle);
        const Result<BodyId> added = road.world.add_body(def);
        ASSERT_FALSE(added) << field;
        EXPECT_EQ(added.error().field, "vehicle." + field);
    }
    const BodyDef walker{.shape = ball(0.3F), .character = Character{}, .vehicle = car().vehicle};
    EXPECT_EQ(road.world.add_body(walker).error().field, "vehicle");
    EXPECT_EQ(road.world.hash(), before);

    BodyDef sideways = car();
    sideways.vehicle->forward = {0, 0, -1};
    EXPECT_EQ(TestScene({.dimensions = 2}).world.add_body(sideways).error().field, "vehicle.forward");
}

TEST(VehicleChecks, BadControlsAreRefusedByName) {
    Road road;
    const BodyId body = road.add(car());
    const std::uint64_t before = road.world.hash();
    EXPECT_EQ(road.world.drive(body, {.throttle = 1.5F}).error().field, "throttle");
    EXPECT_EQ(road.world.drive(body, {.throttle = 1, .steer = std::nanf("")}).error().field, "steer");
    EXPECT_EQ(road.world.drive(body, {.brake = -1}).error().field, "brake");
    EXPECT_EQ(road.world.drive(body, {.handbrake = 2}).error().field, "handbrake");
    EXPECT_EQ(road.world.drive(road.ground, {}).error().field, "body");
    EXPECT_EQ(road.world.drive({9, 1}, {}).error().field, "body");
    EXPECT_EQ(road.world.hash(), before);
    EXPECT_FALSE(road.world.vehicle(road.ground));
}

}  // namespace
}  // namespace tumble::physics
