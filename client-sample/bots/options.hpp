#pragma once

#include <cstdint>
#include <string>

#include "tumble/protocol/client/delay_line.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble::bots {

enum class Behaviour : std::uint8_t { Watch, Push, Spawn, Churn };

struct Options {
    std::string address;
    std::uint32_t bots = 10;
    double seconds = 10;
    double ramp = 200;  ///< Bots started a second.
    double rate = 2;    ///< Commands a second from each bot, on average.
    Transport transport = Transport::Udp;
    Behaviour behaviour = Behaviour::Push;
    JoinWorld world;
    LinkConditions link;
};

}  // namespace tumble::bots
