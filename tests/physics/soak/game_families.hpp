#pragma once

#include "tests/physics/soak/builder.hpp"

// The families of scenes that use what games add to plain rigid bodies.
namespace tumble::physics::soak {

/// Bodies with locks, chosen mass properties, rolling resistance, groups and materials tumble over the ground.
void build_surfaces(Builder& b);
/// One body is dropped into still water, and is left alone.
void build_water(Builder& b);
/// A linkage of generic joints, servos and powered ball joints.
void build_servos(Builder& b);
/// Vehicles drop onto the ground among loose bodies, and coast or are driven.
void build_driving(Builder& b);
/// Characters, vehicles, belts, platforms and water together, under explosions and live edits.
void build_playground(Builder& b);

}  // namespace tumble::physics::soak
