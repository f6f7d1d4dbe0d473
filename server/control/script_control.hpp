#pragma once

#include <map>
#include <string>

#include "protocol/message/control.hpp"

namespace tumble::server::lua {

/// Where a control script runs. A client allows twice the server's limits, since what Lua allocates varies with the
/// platform, and a call that passes on the server must not fail there.
enum class ControlSide : std::uint8_t { Server, Client };

/// Runs a control script's top level, and returns its function `control`. `modules` are the sources that it may
/// require, by their paths. An error has its file and line. Copies of the result share one Lua state.
Result<Control> load_control(const std::string& name, std::string_view source,
                             const std::map<std::string, std::string>& modules, ControlSide side);

}  // namespace tumble::server::lua
