#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <vector>

#include "server/physics/body_def.hpp"
#include "server/physics/support/pool.hpp"
#include "server/physics/vehicle/layout.hpp"

namespace tumble::physics {

/// The fastest that a wheel spins, rad/s.
constexpr float max_wheel_spin = 1e6F;

/// What a wheel keeps from one step to the next.
struct WheelMotion {
    float travel = 0;
    float spin = 0;       ///< Relative to the chassis, rad/s.
    float road_spin = 0;  ///< The spin at which it would roll without slipping.
    float slip = 0;
    float load = 0, force_along = 0, force_across = 0;  ///< The warm start, N.

    BodyId ground;      ///< What it pressed on in the last step. The generation is 0 if there was nothing.
    Vec3 point;         ///< Where it did so, from the chassis's centre of mass.
    Vec3 normal;        ///< Points out of the ground.
    float impulse = 0;  ///< Along the normal in the last step, N s.

    /// What the cache and the hash hold.
    static auto numbers(auto& v) {
        return std::tie(v.travel, v.spin, v.road_spin, v.slip, v.load, v.force_along, v.force_across, v.ground, v.point,
                        v.normal, v.impulse);
    }

    [[nodiscard]] bool grounded() const { return ground.generation != 0; }
};

struct VehicleMotion {
    Index body = no_index;
    std::shared_ptr<const VehicleLayout> layout;
    DriveControls controls;
    std::vector<WheelMotion> wheels;
    std::vector<float> lock_torques;  ///< The warm start of each differential, N m.
    std::int32_t gear = 0;
    float shift_left = 0;  ///< How much longer a change of gear cuts the torque, s.
    /// The chassis has been put somewhere, so the next change of each wheel's travel is no work for its damper.
    bool placed = true;
    /// The chassis has been given a velocity, so its wheels are to start rolling on whatever they stand on.
    bool launched = true;
    float solved_until = 0;  ///< Seconds from the start of the step. It has a meaning only during a step.

    /// What the cache and the hash hold.
    static auto numbers(auto& v) {
        return std::tie(v.controls.throttle, v.controls.steer, v.controls.brake, v.controls.handbrake, v.wheels,
                        v.lock_torques, v.gear, v.shift_left, v.placed, v.launched);
    }
};

/// The vehicle's controls within their ranges, which those from a damaged cache may not be.
inline DriveControls controls_of(const VehicleMotion& vehicle) {
    const DriveControls& given = vehicle.controls;
    return {std::clamp(given.throttle, -1.0F, 1.0F), std::clamp(given.steer, -1.0F, 1.0F),
            std::clamp(given.brake, 0.0F, 1.0F), std::clamp(given.handbrake, 0.0F, 1.0F)};
}

/// All of a world's vehicles.
struct Vehicles {
    /// A sleeping vehicle and a body that it stands on, by their slots.
    struct Parked {
        Index ground, vehicle;
        auto operator<=>(const Parked&) const = default;
    };

    std::vector<VehicleMotion> all;  ///< Sorted by slot.

    // These follow from `all` and from which bodies sleep, and are valid only while `indexed`.
    std::vector<Parked> parked;  ///< Sorted. It may still list vehicles that have woken.
    float parked_radius = 0;     ///< No wheel of those is farther than this from its chassis's centre of mass, m.
    bool indexed = false;

    /// What the cache and the hash hold.
    static auto numbers(auto& v) { return std::tie(v.all); }

    /// The body must be `wheeled`.
    VehicleMotion& of(Index slot) { return *std::ranges::lower_bound(all, slot, {}, &VehicleMotion::body); }
    [[nodiscard]] const VehicleMotion& of(Index slot) const {
        return *std::ranges::lower_bound(all, slot, {}, &VehicleMotion::body);
    }
};

}  // namespace tumble::physics
