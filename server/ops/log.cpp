#include "server/ops/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"
#include "server/world/rate_limiter.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_waiting_lines = 4096;

/// Keeps the writer thread alive, since spdlog's logger holds only a weak pointer to it. The thread is destroyed first,
/// after it has written the queued lines.
struct ThreadedLog {
    std::shared_ptr<spdlog::async_logger> logger;
    std::shared_ptr<spdlog::details::thread_pool> writer;
};

spdlog::level::level_enum spdlog_level(LogLevel level) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    return levels[static_cast<std::size_t>(level)];
}

Result<spdlog::sink_ptr> open_sink(const LogSettings& settings) {
    if (settings.file.empty()) return std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
    try {
        return std::make_shared<spdlog::sinks::rotating_file_sink_mt>(settings.file.string(), settings.rotate_bytes,
                                                                      settings.old_files);
    } catch (const spdlog::spdlog_ex& error) {
        return fail(std::string("log.file: ") + error.what());
    }
}

}  // namespace

LogSink throttle_log(LogSink sink, double lines_per_second, std::function<Time()> clock) {
    struct Level {
        RateLimiter limiter;
        std::uint64_t dropped = 0;
    };
    const RateLimiter::Rate rate{lines_per_second, 10 * lines_per_second};
    return [sink = std::move(sink), clock = std::move(clock), rate, levels = std::array<Level, 4>{}](
               LogLevel level, std::string_view line) mutable {
        auto& [limiter, dropped] = levels[static_cast<std::size_t>(level)];
        if (level != LogLevel::Debug && !limiter.spend(1, rate, clock())) {
            ++dropped;
        } else if (dropped > 0) {
            sink(level, '(' + std::to_string(std::exchange(dropped, 0)) + " lines left out) " + std::string(line));
        } else {
            sink(level, line);
        }
    };
}

Result<LogSink> make_log(const LogSettings& settings, double lines_per_second) {
    const Result<spdlog::sink_ptr> sink = open_sink(settings);
    if (!sink) return tl::unexpected(sink.error());
    auto writer = std::make_shared<spdlog::details::thread_pool>(max_waiting_lines, 1);
    auto logger =
        std::make_shared<spdlog::async_logger>("tumble", *sink, writer, spdlog::async_overflow_policy::overrun_oldest);
    const bool as_json = settings.format == LogFormat::Json;
    logger->set_pattern(
        as_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})" : "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v",
        spdlog::pattern_time_type::utc);
    logger->set_level(spdlog_level(settings.level));
    logger->flush_on(spdlog::level::debug);
    const auto write = [log = ThreadedLog{logger, writer}, as_json](LogLevel level, std::string_view line) {
        if (!log.logger->should_log(spdlog_level(level))) return;
        log.logger->log(spdlog_level(level),
                        spdlog::string_view_t(as_json ? json::to_text(escape(line)) : escape(line)));
    };
    return throttle_log(write, lines_per_second, std::chrono::steady_clock::now);
}

}  // namespace tumble::server
