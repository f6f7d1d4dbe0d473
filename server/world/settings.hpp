#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "protocol/netcode/gate.hpp"
#include "protocol/session/version.hpp"
#include "server/rules/setup.hpp"
#include "server/sim/moment.hpp"
#include "server/sim/simulation.hpp"
#include "server/world/rate_limiter.hpp"

namespace tumble::server {

/// docs/server.md explains each.
struct Limits {
    std::uint32_t clients = 4096;
    std::uint32_t worlds = 256;
    std::uint32_t bodies_per_world = 1'000'000;
    std::uint32_t message_bytes = 1 << 20;
    std::uint32_t pending_commands = 16'384;
    std::uint32_t queued_bytes = 8 << 20;
    std::uint32_t bytes_per_second = 512'000;
    double timeout_seconds = 10;
    double resume_seconds = 30;
    double empty_world_seconds = 60;
    double handshake_seconds = 10;
    std::uint32_t clients_per_address = 256;
    std::uint32_t worlds_per_player = 32;
    std::uint32_t contacts_per_world = 4'000'000;
    std::uint32_t cost_per_second = 4000;
    std::uint32_t cost_burst = 20'000;
    double query_milliseconds = 50;
    double history_seconds = default_history_seconds;
    double rewind_margin_seconds = 0.1;
    std::uint32_t hull_points = 4096;
    std::uint32_t compound_children = 128;
    std::uint32_t compound_depth = 4;
    std::uint32_t mesh_triangles = 65'536;
    std::uint32_t log_lines_per_second = 50;
    ScriptLimits script;
    double step_share = 0.5;
    double step_burst_seconds = 5;
    double step_milliseconds = 150;
    std::uint32_t worlds_per_address = 64;
    std::uint32_t allowances_per_address = 16;
    double reserved_world_share = 0.25;

    /// The allowance for requests of that many players.
    [[nodiscard]] RateLimiter::Rate request_rate(double players = 1) const {
        return {players * cost_per_second, players * cost_burst};
    }

    [[nodiscard]] RateLimiter::Rate step_rate() const { return {step_share, step_burst_seconds}; }
};

/// docs/storage.md explains each.
struct StorageSettings {
    std::filesystem::path folder;  ///< Empty: nothing is stored.
    double checkpoint_seconds = 10;
    double return_seconds = 60;
    bool record = true;
    double keyframe_seconds = 30;
    double recording_megabytes = 1000;
};

/// For a simulation that a host is to run.
inline SimulationLimits simulation_limits(const Limits& limits, PlayerId creator = PlayerId::Server) {
    return {.max_bodies = limits.bodies_per_world,
            .creator = creator,
            .max_contacts = limits.contacts_per_world,
            .resettable = true,
            .history_seconds = limits.history_seconds};
}

struct HostSettings {
    double snapshot_rate = 30;
    ProtocolVersions protocol_versions;
    Limits limits;
    netcode::Gate::Settings admission;
    Policy policy;
    std::map<std::string, Policy> world_policies;  ///< By name. Each replaces all of `policy`.
    StorageSettings storage;
    RulesFactory rules;            ///< May be empty.
    ControlFactory control;        ///< May be empty.
    std::filesystem::path scenes;  ///< The folder of scenes that the API, admins and rules may start, if any.
    bool watch = false;            ///< Whether a world is reloaded when one of its files is saved.

    [[nodiscard]] const Policy& policy_of(const std::string& world) const {
        const auto found = world_policies.find(world);
        return found != world_policies.end() ? found->second : policy;
    }
};

}  // namespace tumble::server
