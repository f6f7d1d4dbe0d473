#pragma once

#include <cstdint>
#include <string>

#include "protocol/admission/tokens.hpp"
#include "protocol/message/link.hpp"
#include "protocol/session/messages.hpp"
#include "server/sim/scene.hpp"

namespace tumble::bots {

enum class Behaviour : std::uint8_t { Watch, Push, Spawn, Churn, Football, Walk, Script };

struct Options {
    std::string address;
    std::uint32_t bots = 10;
    double seconds = 10;
    double ramp = 200;  ///< Bots started a second.
    double rate = 2;    ///< Commands a second from each bot, on average.
    Transport transport = Transport::Udp;
    Behaviour behaviour = Behaviour::Push;
    server::Script script;            ///< For Behaviour::Script.
    std::optional<KeyValue> until;    ///< The measurement ends once every bot has seen the world have this value.
    double predict_radius = 0;        ///< Metres.
    JoinWorld world{.packed = true};  ///< Each bot sets its own view.
    std::uint32_t seed = 0;
    std::uint32_t worlds = 1;
    /// The worlds that bots create have no floor, so they have no gravity either.
    WorldSettings made_worlds{.gravity = {}};
    double view = 0;             ///< The view's radius in metres. 0 is the whole world.
    std::uint32_t checked = 50;  ///< How many bots decode their snapshots.
    double patience = 10;        ///< Seconds of waiting for the server before a measurement, and again after it.
    bool find_limit = false;
    bool reconnect = false;  ///< Whether to connect again after losing a connection.
    LinkConditions link;
    std::optional<netcode::Key> key;  ///< The server's key, to mint a token for each connection.
    TokenRequest token;
    bool tls = false;
    std::string ca_file;

    /// World 0 is `world`, and the others have "-1", "-2" and so on after its name.
    [[nodiscard]] std::string world_name(std::uint32_t number) const {
        return number == 0 ? world.name : world.name + '-' + std::to_string(number);
    }
};

}  // namespace tumble::bots
