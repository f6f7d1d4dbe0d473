#pragma once

#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {

constexpr float car_mass = 1200, wheel_radius = 0.35F, wheelbase = 2.7F, spring_rate = 30000;
/// The height of a car whose wheels just touch the ground, and of one that rests on its springs.
constexpr double unloaded_height = 0.7, car_sag = car_mass * gravity / (4 * spring_rate);
constexpr double ride_height = unloaded_height - car_sag;
/// What the wheels add to the mass that is accelerated.
constexpr double rolling_mass = 1.03;
/// The acceleration of car() at full throttle, m/s^2.
constexpr double full_acceleration = 1500 / wheel_radius / (rolling_mass * car_mass);
/// The share of its peak friction that a sliding tyre keeps.
constexpr double sliding_grip = 0.88;

enum CarWheel : std::uint32_t { FrontLeft, FrontRight, RearLeft, RearRight };

/// A car that faces +X, with 1,500 N m shared by its wheels.
inline BodyDef car(DVec3 position = {0, ride_height, 0}, DVec3 velocity = {}) {
    Vehicle vehicle{.forward = {1, 0, 0}};
    for (const float x : {wheelbase / 2, -wheelbase / 2}) {
        for (const float z : {-0.8F, 0.8F}) {
            vehicle.wheels.push_back({.position = {x, -0.35F, z},
                                      .radius = wheel_radius,
                                      .max_torque = 375,
                                      .max_brake = 5000,
                                      .max_steer = x > 0 ? 0.5F : 0});
        }
    }
    return {.shape = block(2, 0.15F, 0.8F),
            .position = position,
            .velocity = velocity,
            .mass = car_mass,
            .vehicle = vehicle};
}

/// A world with a level plane of friction 1.
class Road : public TestScene {
public:
    explicit Road(const WorldSettings& settings = {}, float friction = 1)
        : TestScene(settings), ground(fix(shape(Plane{}), {}, friction)) {}

    BodyId ground;
};

inline void drive(TestScene& scene, BodyId body, const DriveControls& controls) {
    must(scene.world.drive(body, controls));
}

inline WheelState wheel_of(const TestScene& scene, BodyId body, std::size_t wheel) {
    return scene.world.vehicle(body)->wheels.at(wheel);
}

/// 1 if the body is upright, and -1 if it is upside down.
inline float uprightness(const BodyState& state) { return rotate(state.rotation, Vec3{0, 1, 0}).y; }

inline DVec3 seen_from(const BodyState& carrier, const BodyState& rider) {
    return unrotate(carrier.rotation, rider.position - carrier.position);
}

}  // namespace tumble::physics
