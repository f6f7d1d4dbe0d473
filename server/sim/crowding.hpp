#pragma once

#include "server/sim/simulation.hpp"

// n bodies in one place make n^2 contacts, which is the quickest way to take all of a server's memory.
namespace tumble::server {

/// The most moving bodies that rules may make another overlap. Clients have the policy's `max_crowd`.
inline constexpr std::size_t max_rules_crowd = 256;

[[nodiscard]] bool is_dynamic(const BodyDef& body);

/// Where a `set` puts a body. Empty unless that may make it collide with other bodies than before.
std::optional<Simulation::Placement> placement_after(const Set& set, const BodyInfo& body, const Simulation& sim);

/// Refuses a spawn in a simulation that is at its limit.
Check check_contacts(const Simulation& sim);

/// Refuses a command of the rules' that would add to a crowd.
Check check_crowding(const Command& command, const Simulation& sim);

}  // namespace tumble::server
