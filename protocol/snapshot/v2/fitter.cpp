#include "protocol/snapshot/v2/fitter.hpp"

namespace tumble::packed::v2 {
namespace {

using Vector = Fitter::Vector;

// A trajectory is sent again and again for a round trip, so only one that lasts is worth its bits.

/// How long a motion must have been steady, in seconds.
constexpr double steady_seconds = 0.75;
/// For how long, in seconds, its error must promise to stay under `trial_error`.
constexpr double promised_seconds = 0.8;
/// In steps.
constexpr double trial_error = 0.3;
/// A slower body, in steps a tick, seldom reaches another point of the grid, and so is cheap as it is.
constexpr double least_speed = 0.02;

/// In steps a tick.
constexpr double slow_speed = 0.25;
constexpr double still_seconds = 0.5;

double longest(const Vector& v) { return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}); }

/// The rotation vector that leads from one unit quaternion to another, in radians.
Vector turn_between(const std::array<double, 4>& from, const std::array<double, 4>& to) {
    const std::array turn = product<double>(to, {-from[0], -from[1], -from[2], from[3]});
    const double sine = std::sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    const double scale = sine < 0.01 ? 2 + sine * sine / 3 : 2 * std::atan2(sine, std::abs(turn[3])) / sine;
    return by_axis([&](std::size_t i) { return turn[i] * std::copysign(scale, turn[3]); });
}

/// Rounds a speed up or down, whichever keeps the error under half a step for longer. That is at least `scale` ticks.
double longest_lasting(double speed, double scale, double first_error) {
    const double below = std::floor(speed * scale);
    return speed * scale - below > 0.5 + std::clamp(first_error, -0.49, 0.49) ? below + 1 : below;
}

}  // namespace

void Fitter::Trial::add(const Vector& displacement) {
    ++ticks;
    for (std::size_t i = 0; i < 3; ++i) error[i] += displacement[i] - (first_velocity[i] + acceleration[i] * ticks);
    if (longest(error) < trial_error) {
        velocity = displacement;
    } else {
        *this = {displacement, displacement, by_axis([&](std::size_t i) { return displacement[i] - velocity[i]; })};
    }
}

Fitter::Fitter(const WorldSettings& settings)
    : quantiser_(settings),
      format_(quantiser_.format(false)),
      rotations_(format_),
      step_(settings.position_precision),
      turn_step_(std::ldexp(1, 3 - format_.component_bits)),
      max_turn_error_(2.5 / format_.max_component() / turn_step_),
      tick_rate_(settings.tick_rate) {}

void Fitter::follow(Body& body, const PlainState& exact, Tick tick) const {
    const std::array<double, 4> rotation{exact.rotation[0], exact.rotation[1], exact.rotation[2], exact.rotation[3]};
    const auto turn_from = [&](const std::array<double, 4>& from) {
        const Vector turn = turn_between(from, rotation);
        return by_axis([&](std::size_t i) { return turn[i] / turn_step_; });
    };
    State state = quantiser_.quantise(exact);
    const Tick ticks = tick - body.tick;
    // A body that only jitters would often change between still and not, so it must be slow for a while first.
    body.still_ticks = (state.flags & State::still) != 0 ? body.still_ticks + 1 : 0;
    const bool stopped = exact.asleep != 0 ||
                         (exact.velocity == std::array<float, 3>{} && exact.angular_velocity == std::array<float, 3>{});
    if (!stopped && body.still_ticks < still_seconds * tick_rate_) state.flags &= ~State::still;
    if (body.state.id != exact.id || ticks > 1 || stopped) {
        body.trials = {};
    } else {
        if (ticks == 1) {
            body.trials[0].add(by_axis([&](std::size_t i) { return (exact.position[i] - body.position[i]) / step_; }));
            body.trials[1].add(turn_from(body.rotation));
        }
        fit(Positions{}, state.position, body.state.position, body.trials[0], ticks, [&](const Fine& point) {
            return by_axis([&](std::size_t i) {
                return static_cast<double>(point[i]) / (1 << fine_bits) - exact.position[i] / step_;
            });
        });
        fit(rotations_, state.rotation, body.state.rotation, body.trials[1], ticks, [&](const Rotations::Point& q) {
            constexpr double scale = 1.0 / Rotations::unit;
            const Vector turn = turn_from({q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale});
            return Vector{-turn[0], -turn[1], -turn[2]};
        });
    }
    body.state = state;
    body.position = exact.position;
    body.rotation = rotation;
    body.tick = tick;
}

/// `track` comes in as the nearest point of the grid. `error_of` gives a point less the exact one, in steps.
template <class Space, class Error>
void Fitter::fit(const Space& space, Track<Space>& track, const Track<Space>& before, Trial& trial, Tick ticks,
                 Error error_of) const {
    const auto is_close = [&](const typename Space::Point& point) {
        const Vector e = error_of(point);
        const double square = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
        return Space::index == Positions::index ? longest(e) <= 0.5 : square <= max_turn_error_ * max_turn_error_;
    };
    if (before.trajectory && before.trajectory.elapsed < Trajectory::max_elapsed) {
        Track<Space> next = before;
        next.trajectory.elapsed += ticks;
        next.rate = track.rate;
        next.place(space, format_);
        if (is_close(next.point)) {
            track = next;
            return;
        }
        // The trial misjudged this motion, so it starts again.
        if (next.trajectory.elapsed < 1 << (next.trajectory.shift - 1)) trial = {trial.velocity};
    }
    if (is_steady(trial)) {
        track.trajectory = plan<Space>(trial, error_of(track.point));
    } else if (!before.trajectory && track.grid != before.grid && longest(trial.velocity) < slow_speed &&
               is_close(before.point)) {
        // A slow body stays at its point of the grid for as long as it may, and so does not flicker between two.
        track.point = before.point;
        track.grid = before.grid;
    }
}

bool Fitter::is_steady(const Trial& trial) const {
    if (trial.ticks < std::max(steady_seconds * tick_rate_, 4.0) || longest(trial.velocity) < least_speed) return false;
    // While the acceleration changes steadily, the error grows with the cube of the time.
    const double growth = promised_seconds * tick_rate_ / trial.ticks;
    return longest(trial.error) * growth * growth * growth < trial_error;
}

/// Describes the motion as finely as the numbers' ranges allow. Gives no trajectory if it is too fast for any.
template <class Space>
Trajectory Fitter::plan(const Trial& trial, const Vector& first_error) const {
    const Vector acceleration =
        by_axis([&](std::size_t i) { return (trial.velocity[i] - trial.first_velocity[i]) / trial.ticks; });
    const Vector beyond_gravity = by_axis([&](std::size_t i) { return acceleration[i] - format_.fall[i] / 32768.0; });
    const bool falling = Space::index == Positions::index && longest(beyond_gravity) < longest(acceleration);
    for (int shift = Trajectory::max_shift; shift >= Trajectory::min_shift; --shift) {
        const double scale = 1 << shift;
        const Vector bend =
            by_axis([&](std::size_t i) { return (falling ? beyond_gravity : acceleration)[i] * scale * scale; });
        const Vector speed = by_axis([&](std::size_t i) {
            return longest_lasting(trial.velocity[i] + acceleration[i] / 2, scale, first_error[i]);
        });
        if (longest(speed) > Trajectory::max_speed || longest(bend) > Trajectory::max_acceleration) continue;
        return {
            .speed = by_axis([&](std::size_t i) { return nearest_step(speed[i], Trajectory::max_speed); }),
            .acceleration = by_axis([&](std::size_t i) { return nearest_step(bend[i], Trajectory::max_acceleration); }),
            .shift = static_cast<std::uint8_t>(shift),
            .falling = falling};
    }
    return {};
}

}  // namespace tumble::packed::v2
