#pragma once

#include "protocol/snapshot/v2/state.hpp"

namespace tumble::packed::v2 {

/// Chooses the states that a server sends. It gives a body a trajectory once its motion has been steady for a while,
/// and takes that away as soon as it would exceed the documented error.
class Fitter {
public:
    using Vector = std::array<double, 3>;

    /// Tests whether a body's acceleration in one space stays constant. Lengths are in steps, and times in ticks.
    struct Trial {
        Vector velocity{};  ///< The displacement in the last tick.
        Vector first_velocity{};
        Vector acceleration{};
        Vector error{};  ///< How far the body is from where those two would have put it.
        int ticks = 0;

        void add(const Vector& displacement);
    };

    /// What is remembered of one body.
    struct Body {
        State state;
        Vector position{};  ///< The exact pose at `tick`.
        std::array<double, 4> rotation{};
        Tick tick = 0;
        double still_ticks = 0;         ///< For how long its velocities have rounded to 0.
        std::array<Trial, 2> trials{};  ///< By space.
    };

    explicit Fitter(const WorldSettings& settings);

    /// Brings `body.state` up to date. Ticks must not go back. A body with another id starts afresh.
    void follow(Body& body, const PlainState& exact, Tick tick) const;

private:
    template <class Space, class Error>
    void fit(const Space& space, Track<Space>& track, const Track<Space>& before, Trial& trial, Tick ticks,
             Error error_of) const;
    [[nodiscard]] bool is_steady(const Trial& trial) const;
    template <class Space>
    [[nodiscard]] Trajectory plan(const Trial& trial, const Vector& first_error) const;

    Quantiser quantiser_;
    Format format_;
    Rotations rotations_;
    double step_;            ///< m
    double turn_step_;       ///< rad
    double max_turn_error_;  ///< Steps.
    double tick_rate_;
};

}  // namespace tumble::packed::v2
