#pragma once

#include <utility>
#include <vector>

#include "server/physics/solver/problem.hpp"
#include "server/physics/vehicle/grounds.hpp"

namespace tumble::physics {

/// Solves one vehicle's springs, tyres and drivetrain in the substeps of a solve. Unlike a contact, a wheel finds its
/// ground again in each substep. It keeps no state between solves except allocated memory.
class VehicleSolver {
public:
    /// Finds the ground. It only reads the world, so it can run in parallel.
    void find_ground(const WorldState& world, VehicleMotion& vehicle, const Grounds::Interval& interval);

    /// Names the solver's bodies. `index_of(slot)` is `no_index` for a ground that takes no impulses in this solve.
    template <class IndexOf>
    void bind(const IndexOf& index_of) {
        chassis_.index = index_of(vehicle_->body);
        sides_.clear();
        for (const Ground& ground : grounds_.bodies()) sides_.push_back({.index = index_of(ground.slot)});
    }

    /// Begins a substep: casts the wheels, and applies their warm start.
    void prepare(const Problem& problem, int substep);
    /// Solves the wheels' impulses, before the bodies advance.
    void push(const Problem& problem);
    /// Solves the same substep once more, after other constraints have acted. It is for a vehicle that moves its
    /// ground, and only for that.
    void relax(const Problem& problem);
    /// Leaves the results in the vehicle.
    void store(const Problem& problem);

    /// Prefetches what prepare() and push() read.
    void prefetch_lists() const {
        prefetch_items(wheels_), prefetch_items(sides_), prefetch_items(vehicle_->wheels);
        prefetch_items(vehicle_->layout->settings.wheels), prefetch_items(vehicle_->layout->wheels);
        grounds_.prefetch_for_casts();
    }

    [[nodiscard]] Index slot() const { return vehicle_->body; }
    [[nodiscard]] std::span<const Ground> grounds() const { return grounds_.bodies(); }
    /// Whether a wheel pressed on one of the grounds in this solve.
    [[nodiscard]] bool pressed_on(std::size_t ground) const { return sides_[ground].pressed; }
    /// Whether it may change the velocity of a body besides its chassis.
    [[nodiscard]] bool moves_its_ground() const;
    /// The work that it has done since this was last called.
    Work take_work() { return std::exchange(work_, 0); }

private:
    /// The chassis or a ground, as one of the solver's bodies.
    struct Side {
        Index index = no_index;
        bool pressed = false;
        Quat first_frame;
        Vec3 inverse_mass;  ///< Along each of the world's axes.
        Mat3 sqrt_inverse_inertia;
        Vec3 linear, angular;  ///< Its velocity during a pass, as the solver holds it.
    };

    /// One direction in which a wheel pushes the chassis.
    struct Row {
        Vec3 axis, lever, ground_lever;
        float bias = 0;      ///< The part of the speed that no impulse changes.
        float response = 0;  ///< The change of speed for each unit of impulse.
        float impulse = 0;
    };

    struct WheelRows {
        float inverse_inertia = 0;
        float max_brake = 0;  ///< From the brake and the handbrake, N m.

        GroundHit hit;
        Vec3 hub;  ///< Where the last cast put the wheel's centre.
        bool special_surface = false;
        float friction = 0, rolling_resistance = 0;
        Vec3 belt_velocity;

        Side* ground = nullptr;  ///< Null unless the ground takes impulses.
        Vec3 point;
        Row normal, along, across;
        float travel = 0;     ///< To which the ground compresses its spring as the substep begins.
        float upright = 1;    ///< The cosine between the normal and the suspension.
        float bar_force = 0;  ///< With which the other wheels compress its spring, N.
        /// The spring and the damper give `preload - damping * speed` along the normal.
        float preload = 0, damping = 0;
        float min_speed = 0;  ///< Along the normal, as the hard stop demands.
        float grip = 0;       ///< The coefficient of friction at its present slip.
        float creep = 0;

        float drive = 0, drag = 0;  ///< In this substep, N m s.
        float free_spin = 0, spin = 0;

        [[nodiscard]] bool near_ground() const { return hit.ground != no_index; }
        /// The ground's whole impulse along its normal. Where the suspension leans, its struts pass on part of that
        /// with the tyre's impulses. That part is capped, since friction that feeds on itself would jam.
        [[nodiscard]] float pressure() const {
            const float struts = dot(along.axis * along.impulse + across.axis * across.impulse, normal.axis);
            return normal.impulse + std::clamp(struts, -normal.impulse / 4, normal.impulse / 4);
        }
    };

    void begin(const Problem& problem);
    void move_grounds(const Problem& problem, float time);
    void read_velocities(const Problem& problem);
    void write_velocities(const Problem& problem) const;

    void cast(std::size_t i, const WheelPose& pose, Vec3 velocity, float max_move);
    void read_surface(std::size_t i, Vec3 point);
    void make_rows(std::size_t i, const WheelPose& pose, Vec3 center, float substep);
    void set_spring(std::size_t i, const WheelPose& pose, float substep);
    void warm_start(std::size_t i, float substep);
    void apply_drive(float substep);

    void iterate();
    float solve_spring(WheelRows& wheel);
    float solve_friction(std::size_t i);
    void solve_differentials();
    void move_spring(std::size_t i, float substep);
    void end_substep(float substep);
    void keep_impulses(std::size_t i, float substep);

    [[nodiscard]] float speed_of(const WheelRows& wheel, const Row& row) const {
        const float own = dot(row.axis, chassis_.linear) + dot(row.lever, chassis_.angular) + row.bias;
        if (wheel.ground == nullptr) return own;
        return own - dot(row.axis, wheel.ground->linear) - dot(row.ground_lever, wheel.ground->angular);
    }

    /// Returns by how much that changes the row's speed.
    float set_impulse(const WheelRows& wheel, Row& row, float impulse) {
        const float change = impulse - std::exchange(row.impulse, impulse);
        chassis_.linear += scale(row.axis, chassis_.inverse_mass) * change;
        chassis_.angular += row.lever * change;
        if (wheel.ground != nullptr) {
            wheel.ground->linear -= scale(row.axis, wheel.ground->inverse_mass) * change;
            wheel.ground->angular -= row.ground_lever * change;
        }
        return std::abs(change) * row.response;
    }

    const WorldState* world_ = nullptr;
    VehicleMotion* vehicle_ = nullptr;
    Grounds::Interval interval_;
    DriveControls controls_;
    Grounds grounds_;
    Side chassis_;
    Vec3 spin_;                ///< The chassis's, as the substep begins.
    std::vector<Side> sides_;  ///< Indexed like the grounds.
    std::vector<WheelRows> wheels_;
    std::vector<float> lock_impulses_;  ///< Of each differential, on its left wheel.
    bool any_ground_moves_ = false;
    Work work_ = 0;
};

}  // namespace tumble::physics
