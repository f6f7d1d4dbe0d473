#pragma once

#include <functional>
#include <string_view>

#include "tumble/host/environment.hpp"

namespace tumble::server {

/// Writes lines of at least that level to standard error, from a thread of its own. A caller never waits: if lines
/// come faster than they can be written, the oldest are dropped.
std::function<void(LogLevel, std::string_view)> make_log(LogLevel least);

}  // namespace tumble::server
