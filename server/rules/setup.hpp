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
};

}  // namespace tumble::server
