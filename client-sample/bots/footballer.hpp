#pragma once

#include <random>

#include "sdk/core/client.hpp"

namespace tumble::bots {

/// Plays the gallery's football through input alone. A team's nearest player goes for the ball, and the rest keep
/// their formation.
class Footballer {
public:
    explicit Footballer(std::uint32_t seed) : random_(seed + 1) {}

    /// Sets the client's input, if it is time to think again. Without a character or a ball it stands still.
    void play(Client& client, Time now);

private:
    Input decide(const Client& client, Time now);
    bool backs_off(Vec3 ball, Time now);

    std::minstd_rand random_;
    Time next_thought_;
    Vec3 ball_was_;  ///< The ball's position at `since_`.
    Time since_;
    Time backing_off_until_;
};

}  // namespace tumble::bots
