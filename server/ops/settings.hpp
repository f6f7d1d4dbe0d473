#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "server/world/environment.hpp"

// docs/operations.md explains each setting.
namespace tumble::server {

inline constexpr std::array<std::string_view, 4> log_level_names{"debug", "info", "warning", "error"};

enum class LogFormat : std::uint8_t { Text, Json };

struct LogSettings {
    LogLevel level = LogLevel::Info;
    LogFormat format = LogFormat::Text;
    std::filesystem::path file;  ///< Empty: standard error.
    std::uint32_t rotate_bytes = 64 << 20;
    std::uint32_t old_files = 4;
};

/// Text that is never printed.
struct Secret {
    std::string text;
};

struct AccessSettings {
    Secret token;
    std::filesystem::path token_file;
    std::vector<std::string> private_networks{"127.0.0.0/8",   "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16",
                                              "100.64.0.0/10", "::1",        "fc00::/7"};
};

struct LifecycleSettings {
    double drain_seconds = 0;
    double stall_seconds = 10;
};

struct AgonesSettings {
    std::uint16_t port = 0;  ///< The sidecar's HTTP port, or 0 if there is no sidecar.
    double wait_seconds = 120;
    double empty_seconds = 2;
};

}  // namespace tumble::server
