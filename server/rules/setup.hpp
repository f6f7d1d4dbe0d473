#pragma once

#include <string>

#include "server/rules/rules.hpp"
#include "server/script/limits.hpp"

namespace tumble::server {

/// What is needed, besides the simulation, to make a world's rules.
struct RulesSetup {
    std::string world;  ///< The world's name.
    RulesFactory factory;
    ScriptLimits limits;
    ThreadClock clock;      ///< If empty, a script has no limit of time, only of instructions.
    bool limit_log = true;  ///< If false, no line of the log is dropped or cut short. That suits an offline run.
    /// Numbers the worlds that the rules start without a name. A server picks it at random, so that names differ after
    /// a restart.
    std::uint64_t first_world_serial = 1;
};

}  // namespace tumble::server
