// Sets up a vehicle's rows in each substep. vehicle_rows.cpp solves them.
#include "server/physics/vehicle/vehicle_solver.hpp"

#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/surfaces.hpp"
#include "server/physics/vehicle/drivetrain.hpp"
#include "server/physics/vehicle/tyre.hpp"

namespace tumble::physics {
namespace {

/// By default the wheels together add this share to the mass that is accelerated.
constexpr float wheel_mass_share = 0.03F;
/// A tyre that has reached its hard stop still swallows an edge that is this many radii high.
constexpr float tyre_give = 0.3F;
/// The mean slope that a wheel may have climbed since the last substep, besides what its present normal shows.
constexpr float hidden_slope = 0.5F;
/// A wheel that is in the ground is pushed out at this rate, 1/s, and no faster than the speed, m/s.
constexpr float stop_push_rate = 30, max_wheel_push_speed = 0.5F;

Mat3 sqrt_inverse_inertia_of(const InertiaFrame& frame) {
    const Mat3 axes = to_matrix(frame.frame);
    const Vec3 a = frame.sqrt_inverse_inertia;
    return Mat3{axes.x * a.x, axes.y * a.y, axes.z * a.z} * transpose(axes);
}

}  // namespace

void VehicleSolver::find_ground(const WorldState& world, VehicleMotion& vehicle, const Grounds::Interval& interval) {
    world_ = &world, vehicle_ = &vehicle, interval_ = interval;
    const Work before = thread_work;
    grounds_.find(world, vehicle, interval);
    work_ = std::exchange(thread_work, before) - before + work_of::wheel * vehicle.wheels.size();
}

bool VehicleSolver::moves_its_ground() const {
    return std::ranges::any_of(sides_, [](const Side& side) { return side.index != no_index; });
}

void VehicleSolver::begin(const Problem& problem) {
    VehicleMotion& vehicle = *vehicle_;
    const VehicleLayout& layout = *vehicle.layout;
    const auto load = [&](Side& side) {
        if (side.index == no_index) return;
        side.first_frame = problem.inertia_frames[side.index].frame;
        side.inverse_mass = problem.mobility[side.index].velocity_from({1, 1, problem.flat ? 0.0F : 1.0F});
    };
    load(chassis_);
    for (Side& side : sides_) load(side);
    any_ground_moves_ = std::ranges::any_of(grounds_.bodies(), &Ground::moves);
    controls_ = controls_of(vehicle);

    // A sweep may have rolled the chassis back, to before the time that the wheels have reached.
    const bool rolled_back = interval_.start < 0.999F * vehicle.solved_until;
    vehicle.placed = vehicle.placed || rolled_back;
    const float wheel_mass =
        wheel_mass_share * world_->bodies[vehicle.body].mass / static_cast<float>(vehicle.wheels.size());
    wheels_.resize(vehicle.wheels.size());
    for (std::size_t i = 0; i < wheels_.size(); ++i) {
        const Wheel& wheel = layout.settings.wheels[i];
        WheelMotion& motion = vehicle.wheels[i];
        wheels_[i].inverse_inertia = 1 / wheel.inertia.value_or(wheel_mass * wheel.radius * wheel.radius);
        wheels_[i].max_brake = controls_.brake * wheel.max_brake + controls_.handbrake * layout.wheels[i].max_handbrake;
        motion.travel = std::clamp(motion.travel, 0.0F, wheel.travel);
        wheels_[i].hit = {};
        motion.ground = {};
        if (interval_.start == 0) motion.impulse = 0;
        if (rolled_back) motion.impulse *= interval_.start / vehicle.solved_until;
    }
    lock_impulses_.resize(vehicle.lock_torques.size());
}

void VehicleSolver::move_grounds(const Problem& problem, float time) {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
        Ground& ground = grounds_.bodies()[i];
        Side& side = sides_[i];
        if (side.index != no_index) {
            const InertiaFrame& frame = problem.inertia_frames[side.index];
            side.sqrt_inverse_inertia = sqrt_inverse_inertia_of(frame);
            ground.center = ground.shape.center() + problem.displacement[side.index].linear;
            ground.turn = to_matrix(frame.frame * inverse(side.first_frame));
            ground.velocity = side.linear, ground.spin = side.sqrt_inverse_inertia * side.angular;
        } else if (ground.moves) {
            ground.center = ground.shape.center() + ground.velocity * time;
            ground.turn = to_matrix(turned({}, ground.spin * time));
        }
    }
}

void VehicleSolver::prepare(const Problem& problem, int substep) {
    const Work before = thread_work;
    if (substep == 0) begin(problem);
    const float h = problem.substep;
    read_velocities(problem);
    if (any_ground_moves_) move_grounds(problem, h * static_cast<float>(substep));
    const InertiaFrame& frame = problem.inertia_frames[chassis_.index];
    chassis_.sqrt_inverse_inertia = sqrt_inverse_inertia_of(frame);
    spin_ = chassis_.sqrt_inverse_inertia * chassis_.angular;
    const Mat3 turn = to_matrix(frame.frame * inverse(chassis_.first_frame));
    const Vec3 center = problem.displacement[chassis_.index].linear, up = turn * grounds_.start_pose(0).up;

    // No wheel moves farther than this over any ground in the substep, m.
    const VehicleLayout& layout = *vehicle_->layout;
    float speed = length(chassis_.linear);
    for (const Ground& ground : grounds_.bodies()) {
        if (!ground.moves) continue;
        const float turning = length(ground.spin) * (length(ground.center - center) + layout.bounding_radius);
        speed = std::max(speed, length(chassis_.linear - ground.velocity) + turning);
    }
    const float max_move = (speed + length(spin_) * layout.bounding_radius) * h;

    for (WheelRows& wheel : wheels_) wheel.bar_force = 0;
    for (const AntiRollBar& bar : layout.settings.anti_roll_bars) {
        wheels_[bar.left].bar_force += bar.stiffness * vehicle_->wheels[bar.right].travel;
        wheels_[bar.right].bar_force += bar.stiffness * vehicle_->wheels[bar.left].travel;
    }
    // Each stage is run for all wheels before the next, so that the processor can overlap their divisions.
    FixedVector<WheelPose, max_wheels> poses;
    for (std::size_t i = 0; i < wheels_.size(); ++i) {
        const WheelPose& start = grounds_.start_pose(i);
        const Vec3 forward = turn * start.forward;
        poses.push_back({center + turn * start.center, forward, up, cross(forward, up), start.radius, start.half_width,
                         start.ceiling});
    }
    for (std::size_t i = 0; i < wheels_.size(); ++i)
        cast(i, poses[i], chassis_.linear + cross(spin_, poses[i].center - center), max_move);
    for (std::size_t i = 0; i < wheels_.size(); ++i) {
        if (wheels_[i].near_ground()) {
            make_rows(i, poses[i], center, h);
        } else {
            vehicle_->wheels[i].road_spin = dot(chassis_.linear, poses[i].forward) / poses[i].radius;
        }
    }
    for (std::size_t i = 0; i < wheels_.size(); ++i) {
        if (wheels_[i].near_ground()) set_spring(i, poses[i], h);
    }
    for (std::size_t i = 0; i < wheels_.size(); ++i) warm_start(i, h);
    vehicle_->placed = vehicle_->launched = false;
    apply_drive(h);
    write_velocities(problem);
    work_ += std::exchange(thread_work, before) - before;
}

void VehicleSolver::cast(std::size_t i, const WheelPose& pose, Vec3 velocity, float max_move) {
    WheelRows& wheel = wheels_[i];
    GroundHit& hit = wheel.hit;
    if (grounds_.is_spent(i)) {
        // The last ground counts as a plane for the rest of the solve.
        if (!wheel.near_ground()) return;
        const float upright = dot(hit.normal, pose.up);
        hit.travel = dot(hit.normal, wheel.hub - pose.center) / upright;
        if (upright < min_ground_cosine) hit = {};
        return;
    }

    const GroundHit found =
        grounds_.cast(i, pose, {-max_move - 0.01F * pose.radius, vehicle_->wheels[i].travel, velocity});
    // A cast that ran out of work may have missed the ground.
    if (grounds_.is_spent(i) && wheel.near_ground()) return cast(i, pose, velocity, max_move);
    const bool same_surface = found.ground == hit.ground && !wheel.special_surface;
    hit.travel = found.travel, hit.normal = found.normal, hit.on_face = found.on_face, hit.ground = found.ground;
    if (!wheel.near_ground()) return;
    wheel.hub = pose.center + pose.up * hit.travel;
    if (!same_surface) read_surface(i, wheel.hub - hit.normal * pose.extent(hit.normal));
}

void VehicleSolver::read_surface(std::size_t i, Vec3 point) {
    WheelRows& wheel = wheels_[i];
    const Ground& ground = grounds_.bodies()[wheel.hit.ground];
    const Body& body = world_->bodies[ground.slot];
    SurfacePoint surface{.friction = body.friction};
    wheel.special_surface = body.special_surface;
    if (body.special_surface) {
        count_work(work_of::collision);
        // The world has the body in another pose than this substep's.
        const Quat to_world = body.rotation * inverse(ground.rotation);
        const Vec3 arm = rotate(to_world, transpose_times(ground.turn, point - ground.center));
        surface = surface_at(*world_, ground.slot, body.center + widen(arm));
        const Vec3 belt = ground.turn * unrotate(to_world, surface.belt_velocity);
        surface.belt_velocity = belt - wheel.hit.normal * dot(belt, wheel.hit.normal);
    }
    wheel.friction = std::sqrt(surface.friction * vehicle_->layout->settings.wheels[i].friction);
    wheel.belt_velocity = surface.belt_velocity;
    wheel.rolling_resistance = std::max(body.rolling_resistance, world_->bodies[vehicle_->body].rolling_resistance);
}

void VehicleSolver::make_rows(std::size_t i, const WheelPose& pose, Vec3 center, float substep) {
    WheelRows& wheel = wheels_[i];
    const Ground& ground = grounds_.bodies()[wheel.hit.ground];
    Side& side = sides_[wheel.hit.ground];
    wheel.ground = side.index != no_index ? &side : nullptr;

    const Vec3 normal = wheel.hit.normal;
    const float camber = dot(normal, pose.side), per_cosine = 1 / std::sqrt(1 - camber * camber);
    const Vec3 along = cross(normal, pose.side) * per_cosine, across = cross(along, normal);
    const Vec3 point = pose.center + pose.up * wheel.hit.travel -
                       (normal - pose.side * camber) * (pose.radius * per_cosine) -
                       pose.side * (pose.half_width * tread_offset(camber));
    const Vec3 arm = point - center, ground_arm = point - ground.center;
    wheel.point = arm;
    wheel.upright = dot(normal, pose.up);

    Vec3 bias = -wheel.belt_velocity;
    if (ground.moves) {
        // Points move along chords in a substep. Matching their tangents would let a vehicle creep off a turntable.
        const Vec3 swing = cross(ground.spin, ground_arm);
        bias += (cross(spin_, cross(spin_, arm)) - cross(ground.spin, swing)) * (substep / 2);
        if (wheel.ground == nullptr) bias -= ground.velocity + swing;
    }
    const auto set = [&](Row& row, Vec3 axis) {
        row.axis = axis, row.lever = chassis_.sqrt_inverse_inertia * cross(arm, axis);
        row.bias = dot(axis, bias), row.impulse = 0;
        row.response = dot(scale(axis, axis), chassis_.inverse_mass) + length_squared(row.lever);
        if (wheel.ground == nullptr) return;
        row.ground_lever = side.sqrt_inverse_inertia * cross(ground_arm, axis);
        row.response += dot(scale(axis, axis), side.inverse_mass) + length_squared(row.ground_lever);
    };
    // The wheel slides along its suspension to stay on the ground, so only the spring pushes the chassis that way.
    const Vec3 sliding = normal * (1 / wheel.upright);
    set(wheel.normal, normal);
    set(wheel.along, along - sliding * dot(along, pose.up));
    set(wheel.across, across - sliding * dot(across, pose.up));

    WheelMotion& motion = vehicle_->wheels[i];
    const float road_speed = speed_of(wheel, wheel.along);
    motion.road_spin = road_speed / pose.radius;
    if (vehicle_->launched) motion.spin = motion.road_spin;
    const float rolling_speed = std::abs(motion.spin) * pose.radius;
    wheel.grip = wheel.friction * grip_share(motion.slip, std::max(std::abs(road_speed), rolling_speed));
    wheel.creep = peak_slip * rolling_speed;
}

/// The damper acts on the whole change of travel since the last substep. So a bump gives the same impulse wherever the
/// substeps fall on it.
void VehicleSolver::set_spring(std::size_t i, const WheelPose& pose, float substep) {
    WheelRows& wheel = wheels_[i];
    const Wheel& settings = vehicle_->layout->settings.wheels[i];
    WheelMotion& motion = vehicle_->wheels[i];
    const float per_upright = 1 / wheel.upright, forward_speed = motion.road_spin * pose.radius * wheel.upright;
    const float facing = dot(wheel.hit.normal, pose.forward);
    if (vehicle_->placed) motion.travel = std::clamp(wheel.hit.travel, 0.0F, settings.travel);
    // Ground that is higher than rolling can explain has appeared inside the wheel, as when a vehicle tips back from
    // its side. It counts as rising slowly, since a spring that was compressed at once would throw the vehicle.
    const float steepest = hidden_slope + 2 * std::abs(facing) * per_upright;
    const float highest = motion.travel + (std::abs(forward_speed) * steepest + max_wheel_push_speed) * substep;
    const float travel = std::min({wheel.hit.travel, settings.travel, highest}), unforeseen = travel - motion.travel;
    wheel.travel = travel;

    // The spring is implicit only as far as it must be to stay stable, since that loses energy.
    const float stiffness = settings.stiffness + vehicle_->layout->wheels[i].bar_stiffness;
    const float spring_damping = stiffness * substep, per_squared = per_upright * per_upright;
    const auto count = static_cast<float>(wheels_.size());
    const float implicit = std::min(spring_damping * substep * wheel.normal.response * per_squared * count, 1.0F);
    wheel.preload = ((stiffness * travel - wheel.bar_force) * substep + settings.damping * unforeseen) * per_upright;
    wheel.damping = (settings.damping + implicit * spring_damping) * substep * per_squared;

    const float room = (settings.travel - wheel.hit.travel) * wheel.upright;
    wheel.min_speed = room > 0 ? -room / substep : std::min(-room * stop_push_rate, max_wheel_push_speed);
    // A rigid wheel would turn much of its forward speed upward at a low edge, and throw the vehicle.
    const float travel_on_top = wheel.hit.travel + pose.radius * (1 - wheel.upright);
    if (!wheel.hit.on_face && travel_on_top < settings.travel + tyre_give * pose.radius)
        wheel.min_speed += std::min(forward_speed * facing, 0.0F);
}

void VehicleSolver::apply_drive(float substep) {
    const VehicleLayout& layout = *vehicle_->layout;
    float drive = 0, drag = 0;
    if (layout.settings.engine) {
        const float spin = driven_mean(*vehicle_, &WheelMotion::spin), direction = vehicle_->gear < 0 ? -1.0F : 1.0F;
        const EngineTorque torque = engine_torque(*vehicle_, controls_.throttle, spin);
        // The rev limiter allows the impulse that brings the wheels to the limit against their present load.
        float room = spin_at_rev_limit(*vehicle_) - direction * spin, response = 0;
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            const float share = layout.wheels[i].drive_share, gain = share * wheels_[i].inverse_inertia;
            room += direction * gain * layout.settings.wheels[i].radius * wheels_[i].along.impulse;
            response += gain * share;
        }
        drive = direction * std::clamp(room / response, 0.0F, torque.drive * substep), drag = torque.drag * substep;
    }
    for (std::size_t i = 0; i < wheels_.size(); ++i) {
        WheelRows& wheel = wheels_[i];
        const float share = layout.wheels[i].drive_share;
        wheel.drive = layout.settings.engine ? drive * share
                                             : controls_.throttle * layout.settings.wheels[i].max_torque * substep;
        wheel.drag = drag * share + wheel.max_brake * substep;
        wheel.free_spin = vehicle_->wheels[i].spin + wheel.drive * wheel.inverse_inertia;
    }
    for (std::size_t i = 0; i < lock_impulses_.size(); ++i) {
        const Differential& differential = layout.settings.differentials[i];
        lock_impulses_[i] = differential.lock > 0 ? vehicle_->lock_torques[i] * substep : 0;
        wheels_[differential.left].free_spin += lock_impulses_[i] * wheels_[differential.left].inverse_inertia;
        wheels_[differential.right].free_spin -= lock_impulses_[i] * wheels_[differential.right].inverse_inertia;
    }
}

void VehicleSolver::store(const Problem& problem) {
    VehicleMotion& vehicle = *vehicle_;
    vehicle.solved_until = interval_.start + interval_.duration;
    // If the solver overflowed, the wheels start again from rest, as the bodies do.
    bool sound = problem.inertia_frames[chassis_.index].frame != Quat{0, 0, 0, 0};
    for (WheelMotion& wheel : vehicle.wheels) {
        const float forces = wheel.load + wheel.force_along + wheel.force_across + wheel.impulse;
        sound = sound && std::isfinite(forces + wheel.travel + wheel.spin + wheel.road_spin + wheel.slip);
        wheel.spin = std::clamp(wheel.spin, -max_wheel_spin, max_wheel_spin);
        wheel.slip = std::min(wheel.slip, far_away);
    }
    for (const float torque : vehicle.lock_torques) sound = sound && std::isfinite(torque);
    if (sound) return;
    std::ranges::fill(vehicle.wheels, WheelMotion{});
    std::ranges::fill(vehicle.lock_torques, 0.0F);
    vehicle.placed = true;
}

}  // namespace tumble::physics
