#pragma once

#include <functional>
#include <string_view>

#include "protocol/message/basics.hpp"
#include "server/ops/settings.hpp"

namespace tumble::server {

using LogSink = std::function<void(LogLevel, std::string_view)>;

/// Writes lines from a thread of its own. A caller never waits: if lines
/// come faster than they can be written, the oldest are dropped. It is for one thread, and throttled as below.
Result<LogSink> make_log(const LogSettings& settings, double lines_per_second);

/// Passes on that many lines a second of each level but Debug, after a burst of ten seconds' worth, so that peers can
/// neither fill a disk nor drown a warning. The next line to pass is led by a count of those left out.
LogSink throttle_log(LogSink sink, double lines_per_second, std::function<Time()> clock);

}  // namespace tumble::server
