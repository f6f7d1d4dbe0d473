#include "protocol/snapshot/packed_state.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "protocol/snapshot/arithmetic.hpp"

namespace tumble::packed {
namespace {

constexpr std::int64_t unit = 1 << 20;

std::int32_t within(std::int64_t value, std::int32_t limit) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, -limit, limit));
}

/// The whole quaternion, in sixteenths of a step.
Quaternion completed(const State& state, const Format& format) {
    Quaternion q{};
    std::int64_t rest = std::int64_t{512} * format.max_component() * format.max_component();
    for (std::size_t i = 0; i < 3; ++i) {
        const std::int64_t component = std::int64_t{16} * state.rotation[i];
        q[place_of(i, state.largest)] = component;
        rest -= component * component;
    }
    // Below 2^52 this is exactly the integer square root.
    q[state.largest] = static_cast<std::int64_t>(std::sqrt(static_cast<double>(std::max<std::int64_t>(rest, 0))));
    return q;
}

std::int64_t squared_length(const Quaternion& q) { return (q[0] * q[0] + q[1] * q[1] + q[2] * q[2]) >> 20; }

/// The rotation from `older` to `base`, scaled by `ratio` / 2^16, in units of 2^-20. Trigonometry is by Taylor series.
Quaternion further_turn(const Quaternion& base, const Quaternion& older, std::int64_t ratio, const Format& format) {
    Quaternion turn = product(base, {-older[0], -older[1], -older[2], older[3]});
    const std::int64_t scale =
        (std::int64_t{1} << 40) / (std::int64_t{format.max_component()} * format.max_component());
    for (std::size_t i = 0; i < 3; ++i) turn[i] = turn[i] * (turn[3] < 0 ? -scale : scale) >> 29;
    const std::int64_t arcsine = unit + squared_length(turn) / 6;
    for (std::size_t i = 0; i < 3; ++i) turn[i] = within((turn[i] * arcsine >> 20) * ratio >> 16, 3 * unit / 2);

    const std::int64_t square = squared_length(turn);
    const auto term = [&](std::int64_t inner, int divisor) { return unit - (square * inner >> 20) / divisor; };
    const std::int64_t sine = term(term(term(unit, 42), 20), 6);
    for (std::size_t i = 0; i < 3; ++i) turn[i] = turn[i] * sine >> 20;
    turn[3] = term(term(term(unit, 30), 12), 2);
    return turn;
}

}  // namespace

Quantiser::Quantiser(const WorldSettings& settings)
    : format_{.component_bits = static_cast<int>(settings.rotation_bits - 2) / 3},
      step_(settings.position_precision),
      velocity_step_(step_ * settings.tick_rate / 8),
      spin_step_(settings.tick_rate / (8 << format_.component_bits)),
      component_step_(1 / (std::numbers::sqrt2 * format_.max_component())) {
    const auto fall = [&](double g) {
        return nearest_step(4096 * g / settings.tick_rate / velocity_step_, max_position);
    };
    format_.fall = {fall(settings.gravity.x), fall(settings.gravity.y), fall(settings.gravity.z)};
}

State Quantiser::quantise(const PlainState& state) const {
    State out{.id = state.id,
              .largest = largest_of(state.rotation),
              .asleep = state.asleep != 0,
              .grounded = state.grounded != 0};
    const double per_component = std::copysign(1 / component_step_, state.rotation[out.largest]);
    for (std::size_t i = 0; i < 3; ++i) {
        out.position[i] = nearest_step(state.position[i] / step_, max_position);
        out.rotation[i] =
            nearest_step(state.rotation[place_of(i, out.largest)] * per_component, format_.max_component());
        out.velocity[i] = nearest_step(state.velocity[i] / velocity_step_, max_rate);
        out.spin[i] = nearest_step(state.angular_velocity[i] / spin_step_, max_rate);
    }
    out.still = out.velocity == Triple{} && out.spin == Triple{};
    return out;
}

PlainState Quantiser::restore(const State& state) const {
    PlainState out{.id = state.id,
                   .asleep = static_cast<std::uint8_t>(state.asleep),
                   .grounded = static_cast<std::uint8_t>(state.grounded)};
    double rest = 1;
    for (std::size_t i = 0; i < 3; ++i) {
        const double component = state.rotation[i] * component_step_;
        rest -= component * component;
        out.rotation[place_of(i, state.largest)] = static_cast<float>(component);
        out.position[i] = state.position[i] * step_;
        out.velocity[i] = static_cast<float>(state.velocity[i] * velocity_step_);
        out.angular_velocity[i] = static_cast<float>(state.spin[i] * spin_step_);
    }
    out.rotation[state.largest] = static_cast<float>(std::sqrt(std::max(rest, 0.0)));
    return out;
}

Prediction::Prediction(const State& base, const State* older, Ages ages, const Format& format)
    : position_(base.position), velocity_(base.velocity), spin_(base.spin), fall_(format.fall), ages_{ages.age} {
    const Quaternion rotation = completed(base, format);
    Quaternion turn{0, 0, 0, unit};
    if (older != nullptr) {
        ages_.gap = ages.gap;
        const std::int64_t ratio = (ages.age << 16) / ages.gap;
        for (std::size_t i = 0; i < 3; ++i) drift_[i] = (std::int64_t{base.position[i]} - older->position[i]) * ratio;
        turn = further_turn(rotation, completed(*older, format), ratio, format);
    }
    quaternion_ = product(turn, rotation);
}

Triple Prediction::position(bool falling) const {
    const std::int64_t drop = falling ? ages_.age * (ages_.age + ages_.gap) : 0;
    Triple position;
    for (std::size_t i = 0; i < 3; ++i) {
        position[i] = within(position_[i] + rounded(drift_[i] + fall_[i] * drop, 16), max_position);
    }
    return position;
}

Triple Prediction::velocity(bool falling) const {
    const std::int64_t ticks = falling ? ages_.age : 0;
    Triple velocity;
    for (std::size_t i = 0; i < 3; ++i) velocity[i] = within(velocity_[i] + rounded(fall_[i] * ticks, 12), max_rate);
    return velocity;
}

std::uint8_t Prediction::largest() const { return largest_of(quaternion_); }

Triple Prediction::rotation(std::uint8_t largest, const Format& format) const {
    const int sign = quaternion_[largest] < 0 ? -1 : 1;
    Triple smaller;
    for (std::size_t i = 0; i < 3; ++i) {
        smaller[i] = within(rounded(sign * quaternion_[place_of(i, largest)], 24), format.max_component());
    }
    return smaller;
}

std::uint32_t checksum_of(const State& state) {
    std::uint32_t hash = slot_of(state.id);
    const auto mix = [&](auto value) { hash = mixed(hash, static_cast<std::uint32_t>(value)); };
    mix(static_cast<std::uint64_t>(state.id) >> 32);
    for (const std::int32_t value : state.position) mix(value);
    for (const std::int32_t value : state.rotation) mix(value);
    mix(state.largest + (state.asleep ? 4 : 0) + (state.grounded ? 8 : 0));
    return hash;
}

}  // namespace tumble::packed
