#pragma once

#include <cstdint>

#include "protocol/message/command.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/session.hpp"
#include "protocol/message/world_settings.hpp"

namespace tumble::server {

class Simulation;

/// A player's standing in a world. Each rank has all the permissions of those before it.
enum class Rank : std::uint8_t { Spectator, Player, Creator, Admin };

/// The rank of someone who did not create the world.
constexpr Rank rank_of(Role role) {
    if (role == Role::Admin) return Rank::Admin;
    return role == Role::Player ? Rank::Player : Rank::Spectator;
}

/// What clients may do in one world. docs/server.md explains each.
struct Policy {
    // The lowest rank that may do each thing.
    Rank create = Rank::Player;
    Rank spawn = Rank::Player;
    Rank spawn_character = Rank::Player;
    Rank spawn_fixed = Rank::Creator;
    Rank push = Rank::Player;
    Rank set = Rank::Player;
    Rank despawn = Rank::Player;
    Rank joint = Rank::Player;
    Rank joint_to_server = Rank::Creator;
    Rank query = Rank::Spectator;
    Rank label = Rank::Player;
    Rank set_value = Rank::Creator;
    Rank message = Rank::Player;
    Rank input = Rank::Player;
    Rank explode = Rank::Creator;

    // Caps on everyone but admins.
    double max_force = 1e7;
    double max_impulse = 1e6;
    double max_lever_arm = 50;
    double max_push_seconds = 30;
    double max_speed = 500;
    double max_spin = 200;
    double max_size = 50;
    double min_mass = 1e-4;
    double max_mass = 1e7;
    double max_restitution = 1;
    double max_gravity_scale = 10;
    double max_motor_speed = 100;
    double max_motor_force = 1e6;
    double max_tick_rate = 240;
    std::uint32_t max_crowd = 32;
    std::uint32_t bodies_per_player = 4096;
};

/// Refuses a command that the policy forbids on the simulation's present state. Ownership, and values that make no
/// sense, are left to the simulation.
Check check_command(const Command& command, PlayerId issuer, Rank rank, const Policy& policy, const Simulation& sim);

/// Refuses a custom message to the world's rules from a rank that may not send one.
Check check_message(Rank rank, const Policy& policy);

/// Refuses input from a rank that may not give it. Input over the caps is cut down, and not refused.
Check check_input(Rank rank, const Policy& policy);

/// Refuses to make a world with these settings, if the rank or the caps forbid it.
Check check_creation(const WorldSettings& settings, Rank rank, const Policy& policy);

}  // namespace tumble::server
