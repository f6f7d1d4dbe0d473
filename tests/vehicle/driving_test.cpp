#include "tests/vehicle/cars.hpp"

namespace tumble::physics {
namespace {

class Driving : public AtTickRate {};
RUN_AT_EACH_TICK_RATE(Driving);

TEST_P(Driving, ACarSagsOnItsSpringsAndSleeps) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, unloaded_height, 0}));
    road.run(ticks(4));
    EXPECT_TRUE(near(road[body].position, {0, ride_height, 0}, 0.001));
    EXPECT_TRUE(road[body].asleep);
    const VehicleState state = *road.world.vehicle(body);
    for (const WheelState& wheel : state.wheels) {
        EXPECT_NEAR(wheel.travel, car_sag, 0.001);
        EXPECT_TRUE(wheel.grounded);
        EXPECT_EQ(wheel.spin, 0);
        EXPECT_EQ(wheel.slip, 0);
    }
}

TEST_P(Driving, ItBouncesAsADampedSpringDoes) {
    Road road(at_rate(sleepless));
    BodyDef def = car({0, ride_height + 0.05, 0});
    for (Wheel& wheel : def.vehicle->wheels) wheel.damping = 300;
    const BodyId body = road.add(def);
    const double decay = 4 * 300 / (2.0 * car_mass), frequency = std::sqrt(4 * spring_rate / car_mass - decay * decay);
    const double error = peak(road, 2, [&] {
        const double t = static_cast<double>(road.world.tick()) / GetParam();
        const double swing = std::cos(frequency * t) + decay / frequency * std::sin(frequency * t);
        return std::abs(road[body].position.y - ride_height - 0.05 * std::exp(-decay * t) * swing);
    });
    EXPECT_LT(error, 0.0015);
}

TEST_P(Driving, ItSpeedsUpByItsTorqueAndSkidsToAStopByItsGrip) {
    Road road(at_rate());
    const BodyId body = road.add(car());
    drive(road, body, {.throttle = 1});
    road.run(ticks(6));
    const BodyState fastest = road[body];
    EXPECT_TRUE(near(fastest.velocity, {6 * full_acceleration, 0, 0}, 0.05));
    EXPECT_NEAR(wheel_of(road, body, RearLeft).spin * wheel_radius / fastest.velocity.x, 1.025, 0.02);

    drive(road, body, {.brake = 1});
    road.run(ticks(1));
    EXPECT_EQ(wheel_of(road, body, FrontLeft).spin, 0);
    EXPECT_NEAR(wheel_of(road, body, FrontLeft).slip, road[body].velocity.x, 0.1);
    road.run(ticks(5));
    const double distance = fastest.velocity.x * fastest.velocity.x / (2 * sliding_grip * gravity);
    EXPECT_TRUE(near(road[body].position - fastest.position, {distance, 0, 0}, 0.3));
    EXPECT_TRUE(road[body].asleep);
}

TEST_P(Driving, AGentleBrakeSlowsItByItsTorqueAndReverseBacksItUp) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, ride_height, 0}, {10, 0, 0}));
    drive(road, body, {.brake = 0.05F});
    road.run(ticks(2));
    const double speed = 10 - 2 * 1000 / wheel_radius / (rolling_mass * car_mass);
    EXPECT_NEAR(road[body].velocity.x, speed, 0.03);
    drive(road, body, {.throttle = -1});
    road.run(ticks(3));
    EXPECT_NEAR(road[body].velocity.x, speed - 3 * full_acceleration, 0.05);
}

TEST_P(Driving, WheelsStartRollingAndCoastWithoutLoss) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, ride_height, 0}, {30, 0, 0}));
    EXPECT_FLOAT_EQ(wheel_of(road, body, 0).spin, 30 / wheel_radius);
    road.run(ticks(3));
    EXPECT_TRUE(near(road[body].velocity, {30, 0, 0}, 0.005));
}

TEST_P(Driving, RollingResistanceStopsIt) {
    Road road(at_rate());
    BodyDef def = car({0, ride_height, 0}, {3, 0, 0});
    def.rolling_resistance = 0.1F;
    const BodyId body = road.add(def);
    road.run(ticks(5));
    EXPECT_NEAR(road[body].position.x, 9 * rolling_mass / (2 * 0.1 * gravity), 0.05);
    EXPECT_TRUE(road[body].asleep);
}

TEST_P(Driving, ASlowCarTurnsOnTheCircleOfItsWheelbaseWithoutScrubbing) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, ride_height, 0}, {2, 0, 0}));
    drive(road, body, {.steer = 1});
    road.run(ticks(3));
    const double to_rear_axle = wheelbase / std::tan(0.5);
    EXPECT_NEAR(length(road[body].velocity) / road[body].angular_velocity.y, std::hypot(to_rear_axle, wheelbase / 2),
                0.05);
    EXPECT_NEAR(wheel_of(road, body, FrontLeft).steer, std::atan(wheelbase / (to_rear_axle - 0.8)), 1e-5);
    EXPECT_NEAR(wheel_of(road, body, FrontRight).steer, std::atan(wheelbase / (to_rear_axle + 0.8)), 1e-5);
    for (std::size_t wheel = 0; wheel < 4; ++wheel) EXPECT_LT(wheel_of(road, body, wheel).slip, 0.02);
}

TEST_P(Driving, SteeringBothAxlesHalvesTheCircle) {
    Road road(at_rate());
    BodyDef def = car({0, ride_height, 0}, {1.5, 0, 0});
    def.vehicle->wheels[RearLeft].max_steer = def.vehicle->wheels[RearRight].max_steer = -0.5F;
    const BodyId body = road.add(def);
    drive(road, body, {.steer = -1});
    road.run(ticks(2));
    EXPECT_NEAR(length(road[body].velocity) / road[body].angular_velocity.y, -wheelbase / 2 / std::tan(0.5), 0.03);
}

TEST_P(Driving, NoCornerOrLaunchExceedsTheFrictionCircle) {
    Road road(at_rate(), 0.16F);
    const BodyId body = road.add(car({0, ride_height, 0}, {20, 0, 0}));
    drive(road, body, {.throttle = 1, .steer = 0.4F});
    road.run(ticks(0.5));
    DVec3 last = road[body].velocity;
    const double most = peak(road, 3, [&] {
        const DVec3 change = road[body].velocity - std::exchange(last, road[body].velocity);
        return std::hypot(change.x, change.z) * GetParam();
    });
    EXPECT_LT(most, 1.02 * 0.4 * gravity);
    EXPECT_GT(most, 0.7 * 0.4 * gravity);
}

TEST_P(Driving, TooMuchTorqueSpinsTheWheels) {
    Road road(at_rate(), 0.01F);
    const BodyId body = road.add(car());
    drive(road, body, {.throttle = 1});
    road.run(ticks(3));
    EXPECT_NEAR(road[body].velocity.x, 3 * 0.1 * sliding_grip * gravity, 0.03);
    EXPECT_GT(wheel_of(road, body, RearLeft).slip, 10);
}

TEST_P(Driving, TheHandbrakeLocksOnlyTheWheelsThatDoNotSteer) {
    Road road(at_rate());
    const BodyId body = road.add(car({0, ride_height, 0}, {15, 0, 0}));
    drive(road, body, {.handbrake = 1});
    road.run(ticks(0.5));
    EXPECT_EQ(wheel_of(road, body, RearLeft).spin, 0);
    EXPECT_NEAR(wheel_of(road, body, FrontLeft).spin * wheel_radius, road[body].velocity.x, 0.1);
}

TEST_P(Driving, ABrakedCarDoesNotCreepOnAHill) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0.6F, 0, 0.8F}}) {
        const DVec3 slanted = rotate(rotation_by(axis * (pi / 9)), DVec3{0, -gravity, 0});
        Road road(at_rate({.gravity = slanted, .sleep = false}));
        const BodyId body = road.add(car({0, unloaded_height, 0}));
        drive(road, body, {.brake = 1});
        road.run(ticks(4));
        const DVec3 settled = road[body].position;
        road.run(ticks(6));
        EXPECT_TRUE(near(road[body].position, settled, 1e-4));
    }
}

TEST_P(Driving, AnUnbrakedCarRollsDownAHill) {
    Road road(at_rate({.gravity = {2, -gravity, 0}}));
    const BodyId body = road.add(car());
    road.run(ticks(3));
    EXPECT_NEAR(road[body].velocity.x, 3 * 2 / rolling_mass, 0.02);
}

TEST_P(Driving, AntiRollBarsStiffenRollAndNotHeave) {
    for (const float bar : {0.0F, spring_rate}) {
        Road road(at_rate(sleepless));
        BodyDef def = car({0, ride_height, 0}, {3, 0, 0});  // Rolling lets the tyres move apart as it leans.
        def.vehicle->anti_roll_bars = {{FrontLeft, FrontRight, bar}, {RearLeft, RearRight, bar}};
        for (Wheel& wheel : def.vehicle->wheels) wheel.width = 0.001F;
        const BodyId body = road.add(def);
        must(road.world.apply_torque(body, {1000, 0, 0}, 10'000));
        road.run(ticks(3));
        // The weight leans out over the tyres, which takes from the stiffness.
        const double stiffness = 4 * (spring_rate + 2 * bar) * 0.8 * 0.8 - car_mass * gravity * ride_height;
        EXPECT_NEAR(turn_of(road[body].rotation).x * stiffness / 1000, 1, 0.02);
        EXPECT_NEAR(road[body].position.y, ride_height, 0.001);
    }
}

TEST_P(Driving, AnOverloadedCarRestsOnItsHardStops) {
    Road road(at_rate());
    BodyDef def = car();
    def.mass = 10 * car_mass;
    const BodyId body = road.add(def);
    EXPECT_LT(peak(road, 3, [&] { return unloaded_height - road[body].position.y; }), 0.252);
    EXPECT_NEAR(road[body].position.y, unloaded_height - 0.25, 0.001);
    EXPECT_TRUE(road[body].asleep);
}

TEST_P(Driving, ASideOnCarDrivesInAFlatWorld) {
    TestScene scene(at_rate({.dimensions = 2}));
    scene.add_floor(1);
    scene.fix(block(20, 0.05F, 0.5F), {29, 0.05, 0}, 1);
    BodyDef def = car({0, unloaded_height, 0});
    def.mass = car_mass / 2;
    def.vehicle->wheels = {def.vehicle->wheels[FrontLeft], def.vehicle->wheels[RearLeft]};
    const BodyId body = scene.add(def);
    drive(scene, body, {.throttle = 1, .steer = 1});
    scene.run(ticks(2));
    EXPECT_NEAR(scene[body].velocity.x, 2 * full_acceleration, 0.05);
    scene.run(ticks(2));
    EXPECT_NEAR(scene[body].position.y, ride_height + 0.1, 0.01);
    EXPECT_EQ(scene[body].position.z, 0);
}

}  // namespace
}  // namespace tumble::physics
