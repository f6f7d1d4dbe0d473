#pragma once

#include <array>
#include <cstdint>

#include "protocol/message/plain_state.hpp"
#include "protocol/message/world_settings.hpp"

/// The packed encoding of snapshots. What is not in namespace v2 is of version 1, which docs/packed-v1.md specifies.
namespace tumble::packed {

using Triple = std::array<std::int32_t, 3>;

/// The largest magnitudes. Anything beyond is clamped.
inline constexpr std::int32_t max_position = (1 << 30) - 1;
inline constexpr std::int32_t max_rate = (1 << 24) - 1;  ///< For velocity and spin.

/// A body's quantised state.
struct State {
    BodyId id = BodyId::None;
    Triple position{};  ///< In steps of the world's precision.
    Triple velocity{};  ///< In eighths of a step a tick.
    Triple rotation{};  ///< The quaternion without its largest component, which is positive.
    Triple spin{};      ///< In 2^-(component bits + 3) radians a tick.
    std::uint8_t largest = 3;
    bool still = false;  ///< Velocity and spin are both 0.
    bool asleep = false;
    bool grounded = false;
    bool operator==(const State&) const = default;
};

/// What server and client must agree on to encode and decode states.
struct Format {
    int component_bits = 9;
    Triple fall{};            ///< What gravity adds to a velocity in 4,096 ticks.
    bool velocities = false;  ///< Whether velocities and spins are sent.

    [[nodiscard]] std::int32_t max_component() const { return (1 << (component_bits - 1)) - 1; }
};

/// Converts between a world's units and whole numbers.
class Quantiser {
public:
    explicit Quantiser(const WorldSettings& settings);

    [[nodiscard]] Format format(bool velocities) const { return {format_.component_bits, format_.fall, velocities}; }

    [[nodiscard]] State quantise(const PlainState& state) const;
    [[nodiscard]] PlainState restore(const State& state) const;

private:
    Format format_;
    double step_;           ///< m
    double velocity_step_;  ///< m/s
    double spin_step_;      ///< rad/s
    double component_step_;
};

/// The ages of the baselines that a prediction uses, in ticks.
struct Ages {
    int age = 0;      ///< From the newer baseline to now. 0 if there is no baseline.
    int gap = 0;      ///< From the older baseline to the newer. 0 if there is no older one.
    int far_gap = 0;  ///< Likewise, from a third baseline to the older. Only version 2 has one.
    bool operator==(const Ages&) const = default;
};

/// Where a body will be if it goes on moving and turning as it did between two earlier states. The client already has
/// those, whereas velocities would have to be sent after each collision. It uses integers of up to 53 bits.
class Prediction {
public:
    /// The prediction for a body with no baseline: every number is 0.
    Prediction() = default;

    /// Without `older` the body is taken to have been at rest.
    Prediction(const State& base, const State* older, Ages ages, const Format& format);

    [[nodiscard]] Triple position(bool falling) const;
    [[nodiscard]] Triple velocity(bool falling) const;
    [[nodiscard]] const Triple& spin() const { return spin_; }

    /// The component that State::largest probably names.
    [[nodiscard]] std::uint8_t largest() const;
    [[nodiscard]] Triple rotation(std::uint8_t largest, const Format& format) const;

private:
    Triple position_{};
    Triple velocity_{};
    Triple spin_{};
    Triple fall_{};
    Ages ages_;
    std::array<std::int64_t, 3> drift_{};                 ///< In 2^-16 of a step.
    std::array<std::int64_t, 4> quaternion_{0, 0, 0, 1};  ///< In 2^-24 of a component's step.
};

/// A hash of the id, the pose and the flags. A client checks its decoding against sums of these hashes.
std::uint32_t checksum_of(const State& state);

}  // namespace tumble::packed
