#include "tests/vehicle/cars.hpp"

namespace tumble::physics {
namespace {

constexpr double spin_per_rpm = std::numbers::pi / 30;

class Drivetrain : public AtTickRate {
protected:
    static BodyDef with_engine(const Engine& engine, DVec3 velocity = {}) {
        BodyDef def = car({0, ride_height, 0}, velocity);
        def.vehicle->engine = engine;
        return def;
    }

    /// The speed after two seconds of full throttle, with the left wheels on ice and only the rear ones driven.
    static double speed_on_split_ice(float lock) {
        TestScene scene(at_rate());
        scene.fix(block(100, 1, 5), {0, -1, -5}, 0);
        scene.fix(block(100, 1, 5), {0, -1, 5}, 1);
        BodyDef def = with_engine({.max_torque = 100, .max_rpm = 60'000, .final_drive = 3});
        def.vehicle->differentials = {{RearLeft, RearRight, 1, lock}};
        const BodyId body = scene.add(def);
        drive(scene, body, {.throttle = 1});
        scene.run(ticks(2));
        return scene[body].velocity.x;
    }
};
RUN_AT_EACH_TICK_RATE(Drivetrain);

TEST_P(Drivetrain, TheEnginePullsThroughItsGearUpToItsRevLimit) {
    Road road(at_rate());
    const BodyId body = road.add(with_engine({.max_torque = 150, .gears = {3}, .final_drive = 4}));
    EXPECT_EQ(road.world.vehicle(body)->rpm, 1000);
    drive(road, body, {.throttle = 1});
    road.run(ticks(2));
    EXPECT_NEAR(road[body].velocity.x, 2 * 150 * 12 / wheel_radius / (rolling_mass * car_mass), 0.04);
    road.run(ticks(6));
    EXPECT_NEAR(road[body].velocity.x, 6000 * spin_per_rpm / 12 * wheel_radius, 0.05);
    EXPECT_NEAR(road.world.vehicle(body)->rpm, 6000, 10);
}

TEST_P(Drivetrain, TheTorqueFollowsTheCurve) {
    Road road(at_rate());
    const BodyId body = road.add(with_engine({.max_torque = 100, .idle_rpm = 3000, .torque_curve = {0, 0.4F, 1, 0}}));
    drive(road, body, {.throttle = 0.5F});
    road.run(ticks(2));
    EXPECT_NEAR(road[body].velocity.x, 2 * 0.5 * 0.7 * 100 * 3.5 / wheel_radius / (rolling_mass * car_mass), 0.005);
}

TEST_P(Drivetrain, TheGearboxShiftsUpAndDownWithoutHuntingAndReverses) {
    Road road(at_rate());
    const BodyId body = road.add(with_engine({.max_torque = 200, .gears = {3.5F, 2.2F, 1.5F}, .final_drive = 4}));
    std::vector<int> gears{1};
    const auto note_gear = [&] {
        if (const int gear = road.world.vehicle(body)->gear; gear != gears.back()) gears.push_back(gear);
    };
    drive(road, body, {.throttle = 1});
    road.run(ticks(12), note_gear);
    EXPECT_NEAR(road[body].velocity.x, 6000 * spin_per_rpm / 6 * wheel_radius, 0.2);
    drive(road, body, {.brake = 0.1F});
    road.run(ticks(9), note_gear);
    drive(road, body, {.throttle = -1});
    road.run(ticks(1), note_gear);
    EXPECT_THAT(gears, testing::ElementsAre(1, 2, 3, 2, 1, -1));
    EXPECT_NEAR(road[body].velocity.x, -200 * 12 / wheel_radius / (rolling_mass * car_mass), 0.1);
}

TEST_P(Drivetrain, AChangeOfGearCutsTheTorqueForItsTime) {
    Road road(at_rate());
    const BodyId body =
        road.add(with_engine({.max_torque = 100, .gears = {4, 2}, .final_drive = 4, .shift_time = 0.5F}, {10, 0, 0}));
    drive(road, body, {.throttle = 1});
    double coasting = 0, last = 10;
    road.run(ticks(3), [&] {
        const double gain = road[body].velocity.x - std::exchange(last, road[body].velocity.x);
        if (gain * GetParam() < 0.9) coasting += 1.0 / GetParam();
    });
    EXPECT_NEAR(coasting, 0.5, 0.02);
}

TEST_P(Drivetrain, TheEngineBrakesInProportionToItsSpeed) {
    Road road(at_rate());
    const BodyId body = road.add(with_engine({.max_torque = 300, .braking = 0.2F, .final_drive = 8}, {20, 0, 0}));
    road.run(ticks(3));
    const double drag = 0.2 * 300 / (6000 * spin_per_rpm) * 8 * 8 / (wheel_radius * wheel_radius);
    EXPECT_NEAR(road[body].velocity.x, 20 * std::exp(-3 * drag / (rolling_mass * car_mass)), 0.05);
}

TEST_P(Drivetrain, ADifferentialPassesTorqueToTheWheelThatGripsAsFarAsItIsLocked) {
    const double all = 2 * 300 / wheel_radius / (rolling_mass * car_mass);
    // The wheel on ice takes its half to spin up.
    EXPECT_NEAR(speed_on_split_ice(0) / all, 0.5, 0.03);
    EXPECT_NEAR(speed_on_split_ice(0.5F) / all, 0.75, 0.03);
    EXPECT_NEAR(speed_on_split_ice(1) / all, 1, 0.03);
}

TEST_P(Drivetrain, ALockedDifferentialTurnsBothWheelsAlikeInACorner) {
    for (const float lock : {0.0F, 1.0F}) {
        Road road(at_rate());
        BodyDef def = with_engine({.max_torque = 100}, {4, 0, 0});
        def.vehicle->differentials = {{RearLeft, RearRight, 1, lock}};
        const BodyId body = road.add(def);
        drive(road, body, {.throttle = 0.3F, .steer = 0.5F});
        road.run(ticks(2));
        const double rolling_apart = road[body].angular_velocity.y * 1.6 / wheel_radius;
        EXPECT_NEAR(wheel_of(road, body, RearRight).spin - wheel_of(road, body, RearLeft).spin,
                    lock == 0 ? rolling_apart : 0, 0.05 * rolling_apart);
    }
}

}  // namespace
}  // namespace tumble::physics
