#pragma once

#include <complex>

#include "client-sample/bots/behaviour.hpp"

namespace tumble::bots {

/// Sends a person's sort of input to whatever body the world gives a bot.
class Walker {
public:
    explicit Walker(std::uint32_t seed) : random_(seed) {}

    /// Sets the client's input, if it is time to change it. Returns a command that spawns a character while the world
    /// has given it no body, or that despawns that character once it has.
    std::optional<Command> play(Client& client, Time now);

private:
    Input next_input(double seconds);
    std::optional<Command> choose_body(Client& client, Time now);

    Random random_;
    Time next_change_;
    double heading_ = between(random_, 0, 6.28);
    std::complex<double> strayed_;  ///< Where its input alone would have taken it from the start, as X and Z.
    BodyId chosen_ = BodyId::None;  ///< What it has passed to Client::drive().
    bool was_given_ = false;        ///< Whether the world has ever given it a body.
    std::optional<Time> spawns_at_;
};

}  // namespace tumble::bots
