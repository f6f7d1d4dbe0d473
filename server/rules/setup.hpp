#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace tumble::server {

class Rules;

/// Makes the rules of the world with that name, or null to leave it to its scene's script. It is called when a world
/// is made and when it is reset, so on several threads at once.
using RulesFactory = std::function<std::unique_ptr<Rules>(const std::string& world)>;

/// The processor time that the calling thread has used.
using ThreadClock = std::function<std::chrono::nanoseconds()>;

/// What one world's script may use. docs/rules.md explains each.
struct ScriptLimits {
    std::uint32_t instructions = 1'000'000;  ///< In one call.
    double milliseconds = 50;                ///< Of processor time, likewise.
    std::uint32_t bytes = 16 << 20;
};

}  // namespace tumble::server
