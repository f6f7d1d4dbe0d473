#include "server/ops/config_keys.hpp"

#include <algorithm>

#include "protocol/message/text.hpp"

namespace tumble::server {

std::vector<ConfigKey> policy_keys(const std::string& prefix, Policy& policy) {
    return {
        {prefix + "create", &policy.create},
        {prefix + "spawn", &policy.spawn},
        {prefix + "spawn_character", &policy.spawn_character},
        {prefix + "spawn_fixed", &policy.spawn_fixed},
        {prefix + "push", &policy.push},
        {prefix + "set", &policy.set},
        {prefix + "despawn", &policy.despawn},
        {prefix + "joint", &policy.joint},
        {prefix + "joint_to_server", &policy.joint_to_server},
        {prefix + "query", &policy.query},
        {prefix + "label", &policy.label},
        {prefix + "set_value", &policy.set_value},
        {prefix + "message", &policy.message},
        {prefix + "input", &policy.input},
        {prefix + "explode", &policy.explode},
        {prefix + "max_force", &policy.max_force, 0, 1e18},
        {prefix + "max_impulse", &policy.max_impulse, 0, 1e18},
        {prefix + "max_lever_arm", &policy.max_lever_arm, 0, 1e18},
        {prefix + "max_push_seconds", &policy.max_push_seconds, 0, 1e18},
        {prefix + "max_speed", &policy.max_speed, 0, 1e18},
        {prefix + "max_spin", &policy.max_spin, 0, 1e18},
        {prefix + "max_size", &policy.max_size, 0, 1e18},
        {prefix + "min_mass", &policy.min_mass, 0, 1e18},
        {prefix + "max_mass", &policy.max_mass, 0, 1e18},
        {prefix + "max_restitution", &policy.max_restitution, 0, 1e18},
        {prefix + "max_gravity_scale", &policy.max_gravity_scale, 0, 1e18},
        {prefix + "max_motor_speed", &policy.max_motor_speed, 0, 1e18},
        {prefix + "max_motor_force", &policy.max_motor_force, 0, 1e18},
        {prefix + "max_tick_rate", &policy.max_tick_rate, 0, 1e18},
        {prefix + "max_crowd", &policy.max_crowd, 0, 1e7},
        {prefix + "bodies_per_player", &policy.bodies_per_player, 0, 1e7},
    };
}

std::vector<ConfigKey> general_keys(Config& config) {
    Limits& limits = config.host.limits;
    StorageSettings& storage = config.host.storage;
    std::vector<ConfigKey> keys{
        {"bind", &config.server.bind},
        {"port", &config.server.port, 0, 65'535},
        {"http_port", &config.server.http_port, 0, 65'535},
        {"threads", &config.server.threads, 0, 256},
        {"open", &config.server.open},
        {"key_file", &config.server.key_file},
        {"public_address", &config.server.public_addresses},
        {"tls.certificate", &config.server.tls_certificate},
        {"tls.key", &config.server.tls_key},
        {"proxies", &config.server.proxies},
        {"web.origins", &config.server.origins},
        {"web.hosts", &config.server.hosts},
        {"scene", &config.scene},
        {"scenes", &config.host.scenes},
        {"watch", &config.host.watch},
        {"data_dir", &storage.folder},
        {"storage.checkpoint_seconds", &storage.checkpoint_seconds, 0.05, 86'400},
        {"storage.return_seconds", &storage.return_seconds, 0, 1e9},
        {"storage.record", &storage.record},
        {"storage.keyframe_seconds", &storage.keyframe_seconds, 1, 86'400},
        {"storage.recording_megabytes", &storage.recording_megabytes, 1, 1e9},
        {"snapshot_rate", &config.host.snapshot_rate, 1, 1000},
        {"drain_seconds", &config.lifecycle.drain_seconds, 0, 86'400},
        {"stall_seconds", &config.lifecycle.stall_seconds, 1, 3600},
        {"private_networks", &config.access.private_networks},
        {"api.token", &config.access.token},
        {"api.token_file", &config.access.token_file},
        {"log.level", &config.log.level},
        {"log.format", &config.log.format},
        {"log.file", &config.log.file},
        {"log.rotate_bytes", &config.log.rotate_bytes, 1024, 4e9},
        {"log.old_files", &config.log.old_files, 0, 1000},
        {"agones.wait_seconds", &config.agones.wait_seconds, 1, 1e9},
        {"agones.empty_seconds", &config.agones.empty_seconds, 0, 1e9},
        {"limits.clients", &limits.clients, 1, 1e6},
        {"limits.worlds", &limits.worlds, 1, 1e6},
        {"limits.bodies_per_world", &limits.bodies_per_world, 1, 1e7},
        {"limits.message_bytes", &limits.message_bytes, 1024, 1e9},
        {"limits.pending_commands", &limits.pending_commands, 1, 1e7},
        {"limits.queued_bytes", &limits.queued_bytes, 65'536, 1e9},
        {"limits.bytes_per_second", &limits.bytes_per_second, 10'000, 1e9},
        {"limits.timeout_seconds", &limits.timeout_seconds, 1, 3600},
        {"limits.resume_seconds", &limits.resume_seconds, 0, 600},
        {"limits.empty_world_seconds", &limits.empty_world_seconds, 1, 1e9},
        {"limits.handshake_seconds", &limits.handshake_seconds, 1, 3600},
        {"limits.clients_per_address", &limits.clients_per_address, 1, 1e6},
        {"limits.worlds_per_player", &limits.worlds_per_player, 0, 1e6},
        {"limits.worlds_per_address", &limits.worlds_per_address, 0, 1e6},
        {"limits.reserved_world_share", &limits.reserved_world_share, 0, 1},
        {"limits.allowances_per_address", &limits.allowances_per_address, 1, 1e6},
        {"limits.step_share", &limits.step_share, 0, 1000},
        {"limits.step_burst_seconds", &limits.step_burst_seconds, 0.1, 3600},
        {"limits.step_milliseconds", &limits.step_milliseconds, 1, 1e6},
        {"limits.contacts_per_world", &limits.contacts_per_world, 1, 1e9},
        {"limits.cost_per_second", &limits.cost_per_second, 1, 1e9},
        {"limits.cost_burst", &limits.cost_burst, 1, 1e9},
        {"limits.query_milliseconds", &limits.query_milliseconds, 0, 1e6},
        {"limits.script_instructions", &limits.script.instructions, 1000, 1e9},
        {"limits.script_milliseconds", &limits.script.milliseconds, 1, 1e6},
        {"limits.script_bytes", &limits.script.bytes, 1 << 20, 1e9},
        {"limits.history_seconds", &limits.history_seconds, 0, 10},
        {"limits.rewind_margin_seconds", &limits.rewind_margin_seconds, 0, 10},
        {"limits.hull_points", &limits.hull_points, 0, 1e7},
        {"limits.compound_children", &limits.compound_children, 0, 1e6},
        {"limits.compound_depth", &limits.compound_depth, 0, 8},
        {"limits.mesh_triangles", &limits.mesh_triangles, 0, 1e7},
        {"limits.log_lines_per_second", &limits.log_lines_per_second, 1, 1e6},
    };
    std::ranges::move(policy_keys("policy.", config.host.policy), std::back_inserter(keys));
    return keys;
}

Result<ConfigKey> find_key(Config& config, std::string_view name) {
    std::vector<ConfigKey> keys;
    if (const std::size_t dot = name.rfind('.'); name.starts_with(worlds_prefix) && dot > worlds_prefix.size()) {
        const std::string world(name.substr(worlds_prefix.size(), dot - worlds_prefix.size()));
        Policy& policy = config.host.world_policies.try_emplace(world, config.host.policy).first->second;
        keys = policy_keys(std::string(name.substr(0, dot + 1)), policy);
    } else {
        keys = general_keys(config);
    }
    std::vector<std::string_view> names;
    for (const ConfigKey& key : keys) {
        if (key.name == name) return key;
        names.push_back(key.name);
    }
    return fail(describe_unknown("key", name, names));
}

}  // namespace tumble::server
