#pragma once

#include "server/rules/setup.hpp"
#include "server/sim/scene.hpp"

namespace tumble::server::lua {

/// Runs a script's top level in a sandbox of its own, and returns rules that call its functions. If the script fails,
/// both this function and those rules throw a std::runtime_error with the file and line.
std::unique_ptr<Rules> load_rules(const Script& script, const ScriptLimits& limits, const ThreadClock& clock);

}  // namespace tumble::server::lua
