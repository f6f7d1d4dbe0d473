#pragma once

#include <functional>
#include <string_view>

#include "protocol/message/basics.hpp"
#include "server/ops/settings.hpp"

namespace tumble::server {

using LogSink = std::function<void(LogLevel, std::string_view)>;

/// Makes a log that writes from its own thread, so a caller never waits. If lines come faster than they can be written,
/// the oldest are dropped. The sink is throttled by throttle_log(), and only one thread may call it.
Result<LogSink> make_log(const LogSettings& settings, double lines_per_second);

/// Limits each level but Debug to `lines_per_second`, with a burst of ten seconds' worth, so that clients can neither
/// fill a disk nor drown out a warning. The next line that passes starts with the count of dropped lines.
LogSink throttle_log(LogSink sink, double lines_per_second, std::function<Time()> clock);

}  // namespace tumble::server
