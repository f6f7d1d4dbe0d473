#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tumble::physics::soak {

struct Options {
    std::uint32_t count = 1000;
    std::uint32_t first = 1;
    std::uint32_t threads = 0;  ///< 0 is one for each core.
    std::optional<std::string> family, law;
    std::optional<std::filesystem::path> folder;
    double leniency = 1;
    int refinement = 1;  ///< It multiplies every tick rate.
    bool shrink = true;
    bool verbose = false;
    bool help = false;
};

/// Throws std::invalid_argument for what it cannot take.
Options parse_options(std::span<const std::string_view> arguments);
std::string usage();

}  // namespace tumble::physics::soak
