// Solves the rows that vehicle_solver.cpp sets up, by Gauss-Seidel iteration with a warm start.
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/vehicle/tyre.hpp"
#include "server/physics/vehicle/vehicle_solver.hpp"

namespace tumble::physics {
namespace {

/// The wheels are solved again while an impulse changes a speed by more than this, m/s.
constexpr float settled_wheel_speed = 0.01F;
constexpr int max_wheel_passes = 8;
/// Torque spins a wheel faster than it would roll by at most this many rad/s, plus this share of its rolling spin.
constexpr float max_excess_spin = 100, max_excess_spin_share = 0.25F;
/// In one substep a wheel's warm start may at most double, and then gain the chassis's mass times this, m/s^2.
constexpr float warm_start_growth = 20;

}  // namespace

void VehicleSolver::read_velocities(const Problem& problem) {
    const auto read = [&](Side& side) {
        if (side.index == no_index) return;
        side.linear = problem.velocity[side.index].linear, side.angular = problem.velocity[side.index].angular;
    };
    read(chassis_);
    for (Side& side : sides_) read(side);
}

/// The free velocity changes alike, or else the solver would repeat these impulses along rows that have since moved.
void VehicleSolver::write_velocities(const Problem& problem) const {
    const auto write = [&](const Side& side) {
        if (side.index == no_index) return;
        Twist &velocity = problem.velocity[side.index], &free = problem.free_velocity[side.index];
        free.linear = side.linear - (velocity.linear - free.linear);
        free.angular = side.angular - (velocity.angular - free.angular);
        velocity.linear = side.linear, velocity.angular = side.angular;
    };
    write(chassis_);
    for (const Side& side : sides_) write(side);
}

void VehicleSolver::warm_start(std::size_t i, float substep) {
    WheelRows& wheel = wheels_[i];
    const WheelMotion& motion = vehicle_->wheels[i];
    if (!wheel.near_ground()) {
        wheel.normal.impulse = wheel.along.impulse = wheel.across.impulse = 0;
        return;
    }
    set_impulse(wheel, wheel.normal, motion.load * substep);
    set_impulse(wheel, wheel.along, motion.force_along * substep);
    set_impulse(wheel, wheel.across, motion.force_across * substep);
}

void VehicleSolver::iterate() {
    for (int pass = 0; pass < max_wheel_passes; ++pass) {
        count_work(work_of::wheel_pass * wheels_.size());
        float change = 0;
        for (WheelRows& wheel : wheels_) {
            if (wheel.near_ground()) change = std::max(change, solve_spring(wheel));
        }
        for (std::size_t i = 0; i < wheels_.size(); ++i) change = std::max(change, solve_friction(i));
        solve_differentials();
        if (change <= settled_wheel_speed) break;
    }
}

/// The impulse is the spring's and the damper's, or the hard stop's if that is greater.
float VehicleSolver::solve_spring(WheelRows& wheel) {
    Row& row = wheel.normal;
    const float free_speed = speed_of(wheel, row) - row.response * row.impulse;
    float impulse = std::max((wheel.preload - wheel.damping * free_speed) / (1 + wheel.damping * row.response), 0.0F);
    if (free_speed + row.response * impulse < wheel.min_speed && row.response > 0)
        impulse = (wheel.min_speed - free_speed) / row.response;
    return set_impulse(wheel, row, impulse);
}

float VehicleSolver::solve_friction(std::size_t i) {
    WheelRows& wheel = wheels_[i];
    if (!wheel.near_ground()) {
        const float most = wheel.drag * wheel.inverse_inertia;
        wheel.spin = wheel.free_spin - std::clamp(wheel.free_spin, -most, most);
        return 0;
    }
    Row &along = wheel.along, &across = wheel.across;
    const float radius = grounds_.start_pose(i).radius, pressure = wheel.pressure();
    const TyreSolution solution = solve_tyre({.speed = {speed_of(wheel, along) - along.response * along.impulse,
                                                        speed_of(wheel, across) - across.response * across.impulse},
                                              .response = {along.response, across.response},
                                              .grip = wheel.grip * pressure,
                                              .creep = wheel.creep,
                                              .radius = radius,
                                              .inverse_inertia = wheel.inverse_inertia,
                                              .free_spin = wheel.free_spin,
                                              .max_brake = wheel.drag + wheel.rolling_resistance * pressure * radius});
    wheel.spin = solution.spin;
    const float change = set_impulse(wheel, along, solution.impulse.along);
    return std::max(change, set_impulse(wheel, across, solution.impulse.across));
}

/// With limited slip, the two wheels' torques differ by at most `lock` times their sum.
void VehicleSolver::solve_differentials() {
    for (std::size_t i = 0; i < lock_impulses_.size(); ++i) {
        const Differential& differential = vehicle_->layout->settings.differentials[i];
        if (differential.lock == 0) continue;
        WheelRows &left = wheels_[differential.left], &right = wheels_[differential.right];
        float impulse = lock_impulses_[i] + (right.spin - left.spin) / (left.inverse_inertia + right.inverse_inertia);
        if (differential.lock < 1) {
            const float most = differential.lock * std::abs(left.drive + right.drive) / 2;
            impulse = std::clamp(impulse, -most, most);
        }
        const float change = impulse - std::exchange(lock_impulses_[i], impulse);
        left.spin += change * left.inverse_inertia, left.free_spin += change * left.inverse_inertia;
        right.spin -= change * right.inverse_inertia, right.free_spin -= change * right.inverse_inertia;
    }
}

/// A wheel has no mass on its spring. It follows the ground, or else extends as fast as its damper lets it.
void VehicleSolver::move_spring(std::size_t i, float substep) {
    const WheelRows& wheel = wheels_[i];
    const Wheel& settings = vehicle_->layout->settings.wheels[i];
    float& travel = vehicle_->wheels[i].travel;
    const float on_ground =
        wheel.near_ground() ? wheel.travel - substep * speed_of(wheel, wheel.normal) / wheel.upright : 0;
    if (wheel.normal.impulse > 0) {
        travel = on_ground;
    } else {
        const float stiffness = settings.stiffness + vehicle_->layout->wheels[i].bar_stiffness;
        const float resistance = settings.damping + stiffness * substep;
        travel = resistance > 0 ? (settings.damping * travel + wheel.bar_force * substep) / resistance : 0;
        travel = std::max(travel < 1e-4F * settings.travel ? 0 : travel, on_ground);
    }
    travel = std::clamp(travel, 0.0F, settings.travel);
}

void VehicleSolver::end_substep(float substep) {
    for (std::size_t i = 0; i < wheels_.size(); ++i) keep_impulses(i, substep);
    for (std::size_t i = 0; i < lock_impulses_.size(); ++i) vehicle_->lock_torques[i] = lock_impulses_[i] / substep;
}

void VehicleSolver::keep_impulses(std::size_t i, float substep) {
    const WheelRows& wheel = wheels_[i];
    WheelMotion& motion = vehicle_->wheels[i];
    const float direction = wheel.drive < 0 ? -1.0F : 1.0F;
    float spin = wheel.spin;
    if (wheel.drive != 0) {
        const float rolling = std::max(direction * motion.road_spin, 0.0F);
        const float most = std::max(rolling * (1 + max_excess_spin_share) + max_excess_spin, direction * motion.spin);
        spin = direction * std::min(direction * spin, most);
    }
    motion.spin = spin;
    const float per_substep = 1 / substep;
    if (wheel.normal.impulse <= 0) {
        motion.load = motion.force_along = motion.force_across = motion.slip = 0;
        return;
    }

    // An impact is over after one substep. Repeating it as a warm start would make the vehicle bounce.
    const float most_load = 2 * motion.load + warm_start_growth * world_->bodies[vehicle_->body].mass;
    const float load = wheel.normal.impulse * per_substep;
    const float kept = load > most_load ? per_substep * most_load / load : per_substep;
    motion.load = wheel.normal.impulse * kept;
    motion.force_along = wheel.along.impulse * kept, motion.force_across = wheel.across.impulse * kept;
    const float along = speed_of(wheel, wheel.along) - spin * grounds_.start_pose(i).radius;
    const float across = speed_of(wheel, wheel.across);
    motion.slip = std::sqrt(along * along + across * across);
    motion.ground = world_->id(grounds_.bodies()[wheel.hit.ground].slot);
    motion.point = wheel.point, motion.normal = wheel.hit.normal, motion.impulse += wheel.pressure();
    sides_[wheel.hit.ground].pressed = true;
}

void VehicleSolver::push(const Problem& problem) {
    const Work before = thread_work;
    read_velocities(problem);
    iterate();
    for (std::size_t i = 0; i < wheels_.size(); ++i) move_spring(i, problem.substep);
    if (!moves_its_ground()) end_substep(problem.substep);
    write_velocities(problem);
    work_ += std::exchange(thread_work, before) - before;
}

void VehicleSolver::relax(const Problem& problem) {
    const Work before = thread_work;
    read_velocities(problem);
    iterate();
    end_substep(problem.substep);
    write_velocities(problem);
    work_ += std::exchange(thread_work, before) - before;
}

}  // namespace tumble::physics
