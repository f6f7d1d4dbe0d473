#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tumble/protocol/netcode/gate.hpp"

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
};

struct HostSettings {
    double snapshot_rate = 30;
    Limits limits;
    netcode::Gate::Settings admission;
};

/// For the shell around a host.
struct ServerSettings {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 7777;  ///< 0 picks a free one, here and below.
    std::uint16_t http_port = 7780;
    std::uint32_t threads = 0;  ///< That step worlds. 0: one for each core but one, and at least one.
    bool open = false;          ///< Anyone who can reach the port may play.
    std::filesystem::path key_file;
    std::vector<std::string> public_addresses;  ///< Those that tokens name. Empty: the ones that it listens on.
    std::filesystem::path tls_certificate;
    std::filesystem::path tls_key;
    std::vector<std::string> proxies;
};

}  // namespace tumble::server
