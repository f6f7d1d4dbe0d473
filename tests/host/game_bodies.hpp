#pragma once

#include <cmath>

#include "tests/host/rig.hpp"

namespace tumble::test {

/// 1.8 m tall, with its origin at its feet.
inline BodyDef walker(std::string name, Vec3 position = {}) {
    return {.name = std::move(name),
            .shape = Capsule{{0, 0.3, 0}, {0, 1.5, 0}, 0.3},
            .position = position,
            .character = Character{}};
}

/// A tonne that faces -Z. Its wheels are in pairs from the front: the first pair steers, and the others drive.
inline BodyDef car(std::string name, Vec3 position, int axles = 2) {
    Vehicle vehicle;
    for (int axle = 0; axle < axles; ++axle) {
        for (const double side : {-0.8, 0.8}) {
            vehicle.wheels.push_back({.position = {side, -0.3, 2.6 * axle / (axles - 1) - 1.3},
                                      .radius = 0.35,
                                      .stiffness = 60'000.0 / axles,
                                      .damping = 6000.0 / axles,
                                      .max_torque = axle == 0 ? 0 : 800.0 / (axles - 1),
                                      .max_brake = 1500,
                                      .max_steer = axle == 0 ? 0.5 : 0});
        }
    }
    return {.name = std::move(name),
            .shape = Box{{0.7, 0.25, 1.9}},
            .position = position,
            .mass = 1000,
            .vehicle = std::move(vehicle)};
}

inline double apart(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace tumble::test
