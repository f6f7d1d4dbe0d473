#pragma once

#include <tuple>

#include "sdk/core/client.hpp"

// How a bot chooses the body that its input drives.
namespace tumble::bots {

/// Whether the client owns the body, and input can move it.
inline bool can_drive(const Client& client, const BodyInfo& info) {
    return info.owner == client.player() && (info.character || info.motion == Motion::Dynamic);
}

/// Whether it is a vehicle or a character, even a limp one. The server finds such a body for input by itself.
inline bool is_steered(const BodyInfo& info) {
    return info.character || (info.traits && (info.traits->character || info.traits->vehicle));
}

/// The greatest is the one to drive: a character, then a vehicle, and then the heaviest, such as a cart's chassis.
/// A disabled character comes after a vehicle, but before the parts of its ragdoll.
inline auto fitness_to_drive(const ReplicaBody* body) {
    return std::tuple(is_steered(body->info), body->enabled(), body->info.character, body->info.mass);
}

}  // namespace tumble::bots
