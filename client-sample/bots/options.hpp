#pragma once

#include <cstdint>
#include <string>

#include "protocol/admission/tokens.hpp"
#include "protocol/session/messages.hpp"
#include "sdk/core/delay_line.hpp"

namespace tumble::bots {

enum class Behaviour : std::uint8_t { Watch, Push, Spawn, Churn, Football };

struct Options {
    std::string address;
    std::uint32_t bots = 10;
    double seconds = 10;
    double ramp = 200;  ///< Bots started a second.
    double rate = 2;    ///< Commands a second from each bot, on average.
    Transport transport = Transport::Udp;
    Behaviour behaviour = Behaviour::Push;
    JoinWorld world{.packed = true};  ///< Its view is each bot's own affair.
    std::uint32_t worlds = 1;
    /// Those that bots make have no floor, so their bodies float.
    WorldSettings made_worlds{.gravity = {}};
    double view = 0;             ///< Its radius. 0 is the whole world.
    std::uint32_t checked = 50;  ///< How many bots decode their snapshots.
    bool find_limit = false;
    bool reconnect = false;  ///< After a connection has ended against the bot's will.
    LinkConditions link;
    std::optional<netcode::Key> key;  ///< With which each connection's token is minted.
    TokenRequest token;
    bool tls = false;
    std::string ca_file;

    /// The first is `world`, and the others have "-1", "-2" and so on after its name.
    [[nodiscard]] std::string world_name(std::uint32_t number) const {
        return number == 0 ? world.name : world.name + '-' + std::to_string(number);
    }
};

}  // namespace tumble::bots
