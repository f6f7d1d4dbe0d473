#pragma once

#include "protocol/snapshot/v2/spaces.hpp"

namespace tumble::packed::v2 {

/// A steady motion that both ends follow, so that nothing need be sent while the body keeps to it (dead reckoning).
struct Trajectory {
    static constexpr int min_shift = 5;
    static constexpr int max_shift = 8;
    static constexpr std::int32_t max_speed = (1 << 18) - 1;
    static constexpr std::int32_t max_acceleration = (1 << 13) - 1;
    static constexpr int max_elapsed = 511;

    Triple speed{};             ///< At its start, in 2^-shift steps a tick.
    Triple acceleration{};      ///< In 4^-shift steps a tick squared.
    std::uint16_t elapsed = 0;  ///< Ticks since its start.
    std::uint8_t shift = 0;     ///< 0 if there is no trajectory, and then all else is 0 too.
    bool falling = false;       ///< Whether gravity adds to the acceleration.
    bool operator==(const Trajectory&) const = default;

    explicit operator bool() const { return shift != 0; }

    /// Half of the whole acceleration, in 2^-17 steps a tick squared.
    [[nodiscard]] std::int64_t curvature(std::size_t axis, const Format& format) const {
        return (std::int64_t{acceleration[axis]} << (16 - 2 * shift)) +
               (falling ? std::int64_t{2} * format.fall[axis] : 0);
    }

    /// How far it leads in that many ticks from its start.
    [[nodiscard]] Fine displacement(std::int64_t ticks, const Format& format) const {
        return by_axis([&](std::size_t i) {
            return rounded(((std::int64_t{speed[i]} << (17 - shift)) + curvature(i, format) * ticks) * ticks, 9);
        });
    }

    /// In fine units a tick, that many ticks from its start.
    [[nodiscard]] Fine velocity(std::int64_t ticks, const Format& format) const {
        return by_axis([&](std::size_t i) {
            return rounded((std::int64_t{speed[i]} << (17 - shift)) + 2 * curvature(i, format) * ticks, 9);
        });
    }
};

/// A body's position or its rotation: a point of the grid, or a trajectory that starts at one.
template <class Space>
struct Track {
    typename Space::Point point{};  ///< Where the body is. place() derives it from `grid` and `trajectory`.
    GridPoint grid;
    Trajectory trajectory;
    Triple rate{};  ///< The velocity or the spin, in the units of version 1.
    bool operator==(const Track&) const = default;

    void place(const Space& space, const Format& format) {
        point = space.point(grid);
        if (trajectory) point = space.moved(point, trajectory.displacement(trajectory.elapsed, format));
    }
};

/// A body's quantised state.
struct State {
    // The bits of `flags`.
    static constexpr std::uint8_t still = 1;  ///< Velocity and spin are both 0.
    static constexpr std::uint8_t asleep = 2;
    static constexpr std::uint8_t grounded = 4;

    BodyId id = BodyId::None;
    Track<Positions> position;
    Track<Rotations> rotation;
    std::uint8_t flags = 0;
    bool operator==(const State&) const = default;
};

/// Converts between a world's units and whole numbers.
class Quantiser {
public:
    explicit Quantiser(const WorldSettings& settings)
        : first_(settings), step_(settings.position_precision), rotations_(format(false)) {}

    [[nodiscard]] Format format(bool velocities) const { return first_.format(velocities); }

    /// The nearest state that has no trajectory.
    [[nodiscard]] State quantise(const PlainState& state) const;
    [[nodiscard]] PlainState restore(const State& state) const;

private:
    packed::Quantiser first_;  ///< That of version 1, whose steps are the same but for a rotation's.
    double step_;              ///< m
    Rotations rotations_;
};

/// A hash of the id, the pose and the flags. A client checks its decoding against sums of these hashes.
std::uint32_t checksum_of(const State& state);

}  // namespace tumble::packed::v2
